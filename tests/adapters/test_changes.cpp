/* Patches, mods and edits, as they reach the engine's caches and what a scene shows. */
#include "class_test.hpp"

#include <chrono>

namespace
{

using mock::Label;
using mock::Ref;
using mock::Sprite;

const char *const firstView = "hero 8|small 8|still 8|flag 8|hd 4|paint 4|moves 4|first 4|moves 4|"
                              "10 serif/10|10 serif/50|10 other/10|10 pixels/10|10 serif|"
                              "walk: moves 4|limp: moves 4|cut k1 m1 p1 s1 ";
const char *const nextView =
    "new hero 8|large 16|still 8|hd flag 16|hd 4|new paint 4|new moves 6|second 5|"
#if LARDER_ENGINE_STRETCHES
    "new moves 6|"
#else
    "moves 4|"
#endif
    "12 sans/12|12 sans/50|10 other/10|12 blocks/12|12 sans|"
    "walk: new moves 2 new moves 6|added k1 m1 p1 s1 ";

mock::SpriteFrameCache &frames()
{
    return *mock::SpriteFrameCache::getInstance();
}

std::string shown(const mock::Texture2D *texture, mock::Rect rect)
{
    assert_int_equal(texture->storageWidth, texture->getPixelsWide());
    return texture->image.picture + " " + std::to_string(static_cast<int>(rect.size.width));
}

std::string shown(const Sprite *sprite)
{
    assert_int_equal(sprite->coordinatesFor, sprite->getTexture()->getPixelsWide());
    assert_true(!MOCK_BACKEND || sprite->bound == sprite->getTexture());
    return shown(sprite->getTexture(), sprite->getTextureRect());
}

template <class Kind = Sprite> Kind *spriteOf(const char *name)
{
    return Sprite::createWithTexture<Kind>(mock::textures().addImage(name));
}

Label *labelIn(const char *font, int size)
{
    auto *label = Ref::make<Label>();
    label->setTTFConfig({font, size});
    return label;
}

int atlasesAlive()
{
    int alive = 0;
    for (const auto &object : Ref::all()) {
        assert_true(object->getReferenceCount() >= 0);
        alive += dynamic_cast<mock::FontAtlas *>(object.get()) && object->getReferenceCount() > 0;
    }
    return alive;
}

/* A scene with one of everything. */
struct Game {
    explicit Game(const adapter::Options &options = {})
    {
        install("scene.lpak", options);
#ifdef MOCK_AXMOL
        files().setSearchPaths({"hd"});
#else
        files().setSearchResolutionsOrder({"hd"});
#endif
        addSprites();
        mock::AnimationCache::getInstance()->addAnimationsWithFile("walk.plist");
        labels = {labelIn("fonts/x.ttf", 10), labelIn("fonts/x.ttf", 20),
                  labelIn("fonts/y.ttf", 10), Ref::make<Label>()};
        labels[1]->setLineHeight(50);
        labels[3]->setBMFontFilePath("fonts/b.fnt");
        for (Label *label : labels) {
            scene->add(label);
        }
        inNoScene = labelIn("fonts/x.ttf", 10);
        mock::Director::getInstance()->pushScene();
    }

    void addSprites()
    {
        for (const char *name : {"hero.png", "grows.png", "still.png", "flag.png"}) {
            sprites.push_back(scene->add(spriteOf(name)));
        }
        for (const std::string name : {"k", "paint", "moves"}) {
            frames().addSpriteFramesWithFile(name + ".plist", name + ".png");
        }
        frames().addSpriteFramesWithFile("swap.plist", "first.png");
        files().getValueMapFromFile("sd/k.plist"); /* read, but never loaded */
        for (const char *name : {"k1", "p1", "m1", "s1", "m1"}) {
            sprites.push_back(Ref::make<Sprite>());
            sprites.back()->setSpriteFrame(frames().getSpriteFrameByName(name));
        }
        scene->children.insert(scene->children.end(), {sprites[4], sprites[5], sprites[6]});
        batch = scene->add(Ref::make<mock::SpriteBatchNode>());
        batch->setTexture(sprites[7]->getTexture());
        batch->add(sprites[7])->setBatchNode(batch);
        scene->add(Ref::make<mock::ui::ImageView>())->addProtectedChild(sprites[8]);
    }

    std::string view() const
    {
        std::string text;
        for (const Sprite *sprite : sprites) {
            text += shown(sprite) + "|";
        }
        assert_ptr_equal(batch->getTexture(), sprites[7]->getTexture());
        for (const Label *label : labels) {
            text += label->getFontAtlas()->bytes + "/" +
                    std::to_string(static_cast<int>(label->getLineHeight())) + "|";
        }
        text += inNoScene->getFontAtlas()->bytes + "|";
        for (const std::string name : {"walk", "limp"}) {
            if (const auto *animation = mock::AnimationCache::getInstance()->getAnimation(name)) {
                text += name + ":";
                for (const auto &frame : animation->frames) {
                    text += " " + shown(frame->getTexture(), frame->getRect());
                }
                text += "|";
            }
        }
        for (const auto &frame : frames().frames) {
            text += frame.first + " ";
        }
        return text;
    }

    /* Both ways, twice, with no atlas left behind and nothing else loaded again. */
    void expectRoundTrips(const std::function<bool()> &forth, const std::function<bool()> &back)
    {
        const mock::FontAtlas *otherFont = labels[2]->getFontAtlas();
        for (int round = 0; round < 2; round++) {
            expect_equal(view(), firstView);
            assert_true(forth());
            expect_equal(view(), nextView);
            expect_equal(labelIn("fonts/x.ttf", 20)->getFontAtlas()->bytes, "12 sans");
            assert_true(back());
            assert_int_equal(atlasesAlive(), 4);
        }
        expect_equal(view(), firstView);
        assert_ptr_equal(labels[2]->getFontAtlas(), otherFont);
        assert_int_equal(sprites[2]->getTexture()->loads, 1);
    }

    mock::Scene *scene = mock::Director::getInstance()->pushScene();
    std::vector<Sprite *> sprites;
    std::vector<Label *> labels;
    mock::SpriteBatchNode *batch = nullptr;
    Label *inNoScene = nullptr;
};

void aPatchAndItsRemovalReachEverything(void **)
{
    Game().expectRoundTrips([] { return adapter::mount(fixture_path("next.patch.lpak")); },
                            [] { return adapter::removePatch(); });
}

void soDoADirectoryAndAPack(void **)
{
    Game game;
    for (const std::string path : {fixture_path("next"), fixture_path("next.lpak")}) {
        Strings brought;
        Strings taken;
        game.expectRoundTrips([&] { return adapter::mount(path, &brought); },
                              [&] { return adapter::unmount(path, &taken); });
        assert_int_equal(brought.size(), 18);
        assert_true(brought == taken);
        assert_false(adapter::unmount(path));
    }
    assert_false(adapter::mount("absent.lpak"));
    assert_true(noted("absent.lpak"));
}

void soDoesAChangeThroughTheCApi(void **)
{
    Game game;
    larder_context *context = adapter::context();
    const auto mountPatch = [&](larder_path_fn onChange, void *user, larder_error *error) {
        larder_mount_options options = {};
        options.on_change = onChange;
        options.user = user;
        return larder_mount(context, fixture_path("next.patch.lpak"), &options, nullptr, error);
    };
    assert_true(adapter::change(mountPatch));
    expect_equal(game.view(), nextView);
}

void aRetouchedPictureChangesNothingElse(void **)
{
    const Game game;
    mock::Texture2D *hero = game.sprites[0]->getTexture();
    hero->setPixelFormat(mock::PixelFormat::RGB565);
    hero->generateMipmap();
    const size_t objects = Ref::all().size();
    Strings changed;
    assert_true(adapter::mount(fixture_path("retouched.patch.lpak"), &changed));
    assert_true(changed == Strings{inRoot("hero.png")});
    expect_equal(hero->image.picture, "retouched");
    assert_true(hero->getPixelFormat() == mock::PixelFormat::RGB565 && hero->hasMipmaps());
    expect_equal(hero->mipmapsOf, "retouched");
    assert_int_equal(Ref::all().size(), objects);
    assert_int_equal(atlasesAlive(), 4);
}

/* Calls `expect(patched)` now, and after each step of two round trips. */
void throughPatchAndRollback(const std::function<void(bool)> &expect)
{
    expect(false);
    for (int round = 0; round < 2; round++) {
        assert_true(adapter::mount(fixture_path("next.patch.lpak")));
        expect(true);
        assert_true(adapter::removePatch());
        expect(false);
    }
}

mock::Scene *emptyScene()
{
    install("scene.lpak");
    return mock::Director::getInstance()->pushScene();
}

int widthOf(const mock::Node *node)
{
    return static_cast<int>(node->getContentSize().width);
}

void bothScenesOfATransitionFollow(void **)
{
    mock::Director &director = *mock::Director::getInstance();
    const Game game;
    director.popScenes();
    const Sprite *leaving = director.pushScene()->add(spriteOf("grows.png"));
    director.startTransitionTo(game.scene);
    throughPatchAndRollback([&](bool patched) {
        expect_equal(game.view(), patched ? nextView : firstView);
        expect_equal(shown(leaving), patched ? "large 16" : "small 8");
        assert_false(director.getEventDispatcher()->isEnabled());
    });
}

/* 16 is the width of the new picture, and must not be taken for the picture's afterwards. */
void sizesAndRectanglesThatTheGameSetStay(void **)
{
    mock::Scene *scene = emptyScene();
    for (const float width : {5.0F, 16.0F, 110.0F}) {
        Sprite *stretched = scene->add(spriteOf("grows.png"));
        stretched->setContentSize({width, width});
        stretched->setBlendFunc(mock::BlendFunc::ADDITIVE);
        Sprite *cut = scene->add(spriteOf("grows.png"));
        cut->setTextureRect({0, 0, width, width});
        throughPatchAndRollback([&](bool patched) {
            expect_equal(shown(stretched), patched ? "large 16" : "small 8");
            assert_true(!LARDER_ENGINE_STRETCHES || stretched->getContentSize().width == width);
            assert_true(stretched->getBlendFunc() == mock::BlendFunc::ADDITIVE);
            expect_equal(shown(cut),
                         (patched ? "large " : "small ") + std::to_string(static_cast<int>(width)));
        });
    }
}

void samplingStaysAndOldTexturesAreUsedAgain(void **)
{
    mock::Scene *scene = emptyScene();
    const std::array<GLint, 4> repeating = {
        {GL_NEAREST, GL_NEAREST, GL_REPEAT, GL_MIRRORED_REPEAT}};
    std::vector<Sprite *> sprites;
    for (const char *name : {"hero.png", "grows.png", "odd.png"}) {
        sprites.push_back(scene->add(spriteOf(name)));
        sprites.back()->getTexture()->sampling = repeating;
    }
    std::set<const mock::Texture2D *> textures;
    throughPatchAndRollback([&](bool patched) {
        assert_true(sprites[0]->getTexture()->sampling == repeating);
        assert_true(sprites[1]->getTexture()->sampling == repeating);
        assert_true((sprites[2]->getTexture()->sampling == repeating) != patched);
        assert_ptr_equal(sprites[1]->getTexture(), mock::textures().addImage("grows.png"));
        textures.insert(sprites[1]->getTexture());
    });
    assert_int_equal(textures.size(), 2);
}

void aPictureIsLoadedAgainAsItFirstWas(void **)
{
    mock::Scene *scene = emptyScene();
    const Sprite *opaque = scene->add(spriteOf("wall.png"));
    mock::Image::setPNGPremultipliedAlphaEnabled(false);
    const Sprite *straight = scene->add(spriteOf("grows.png"));
    mock::Image::setPNGPremultipliedAlphaEnabled(true);
    throughPatchAndRollback([&](bool patched) {
        assert_false(straight->getTexture()->image.wasPremultiplied);
        assert_true(opaque->getTexture()->image.wasPremultiplied);
        expect_equal(shown(opaque), patched ? "glass 8" : "Stone 8");
        assert_true(opaque->getBlendFunc() == mock::usualBlend(*opaque->getTexture()));
    });
}

void nodesThatAreMadeOfSpritesFollow(void **)
{
    mock::Scene *scene = emptyScene();
    auto *timer = scene->add(Ref::make<mock::ProgressTimer>());
    timer->setSprite(spriteOf("grows.png"));
    auto *item = Ref::make<mock::MenuItemSprite>();
    item->setContentSize(item->add(spriteOf("grows.png"))->getContentSize());
    scene->add(Ref::make<mock::MenuItemToggle>())->items = {item};
    Sprite *stencil = spriteOf("grows.png");
    scene->add(Ref::make<mock::ClippingNode>())->setStencil(stencil);
    auto *particles = scene->add(Ref::make<mock::ParticleSystemQuad>());
    particles->setTexture(stencil->getTexture());
    throughPatchAndRollback([&](bool patched) {
        const int width = patched ? 16 : 8;
        assert_true(widthOf(timer) == width && static_cast<int>(timer->drawnWidth) == width);
        assert_true(widthOf(item) == width && widthOf(stencil) == width);
        assert_int_equal(particles->getTexture()->getPixelsWide(), width);
    });
}

#if LARDER_ENGINE_STRETCHES
void widgetsFollowAndKeepTheirInsets(void **)
{
    using mock::ui::Scale9Sprite;
    mock::Scene *scene = emptyScene();
    auto *button = scene->add(Ref::make<mock::ui::Button>());
    button->addProtectedChild(spriteOf("grows.png"));
    button->setupTexture();
    auto *thirds = scene->add(spriteOf<Scale9Sprite>("odd.png"));
    thirds->setCapInsets({});
    auto *inset = scene->add(spriteOf<Scale9Sprite>("odd.png"));
    inset->setCapInsets({7, 1, 1, 1});
    throughPatchAndRollback([&](bool patched) {
        assert_int_equal(widthOf(button), patched ? 16 : 8);
        assert_int_equal(thirds->getCapInsets().origin.x * 3 + 0.5F, patched ? 6 : 8);
        assert_int_equal(inset->getCapInsets().origin.x, patched ? 0 : 7);
    });
}
#endif

void whatCannotFollowStaysWhole(void **)
{
    mock::Scene *scene = emptyScene();
    frames().addSpriteFramesWithFile("moves.plist", "moves.png");
    const auto showing = [](const char *frame) {
        auto *sprite = Ref::make<Sprite>();
        sprite->setSpriteFrame(frames().getSpriteFrameByName(frame));
        return sprite;
    };
    auto *batch = scene->add(Ref::make<mock::SpriteBatchNode>());
    batch->setTexture(mock::textures().addImage("moves.png"));
    const std::vector<Sprite *> sprites = {showing("m1"), scene->add(showing("cut")),
                                           batch->add(showing("m1")), batch->add(showing("cut"))};
    sprites[2]->setBatchNode(batch);
    sprites[3]->setBatchNode(batch);
    Sprite *polygon = scene->add(spriteOf("grows.png"));
    polygon->_polyInfo.triangles.verts = nullptr;
    Sprite *bar = spriteOf("grows.png");
    scene->add(Ref::make<mock::ui::Widget>())->addProtectedChild(bar);
    throughPatchAndRollback([&](bool) {
        for (const Sprite *sprite : sprites) {
            expect_equal(shown(sprite), "moves 4");
        }
        expect_equal(batch->getTexture()->image.picture, "moves");
        expect_equal(shown(polygon) + shown(bar), "small 8small 8");
    });
}

template <class Map> void mapsFollowTheirTilesetAndTheirFile(void **)
{
    mock::Scene *scene = emptyScene();
    const Map *grown = scene->add(Ref::make<Map>("maps/same.tmx"));
    const Map *edited = scene->add(Ref::make<Map>("maps/edited.tmx"));
    const Map *longer = scene->add(Ref::make<Map>("maps/longer.tmx"));
    edited->layer->setTileGID(0, 0); /* the patch removes this one too */
    edited->layer->setTileGID(2, 1);
    throughPatchAndRollback([&](bool patched) {
        expect_equal(grown->draw(), patched ? "a: more tiles 0 4 8" : "a: tiles 0 4 0");
        expect_equal(edited->draw(),
                     patched ? "chest: more tiles - 4 12 - 0 0 0" : "door: tiles - 4 0 4 0 0 0");
        expect_equal(longer->draw(), "b: tiles 4 0");
    });
    assert_true(noted("longer.tmx has changed, but a map that is showing cannot follow"));
}

void picturesPackedAsPvrObeyThePremultiplyingSwitch(void **)
{
    install("pictures.lpak");
    const larder_bytes file = file_bytes(fixture_path("pictures.rgba"));
    const std::string straight(file.data, file.size);
    std::string premultiplied = straight;
    for (size_t i = 0; i < straight.size(); i++) {
        const unsigned alpha = static_cast<uint8_t>(straight[i | 3]);
        const unsigned colour = static_cast<uint8_t>(straight[i]);
        premultiplied[i] = static_cast<char>(i % 4 == 3 ? alpha : colour * (alpha + 1) >> 8);
    }
    for (const bool on : {true, false}) {
        mock::Image::setPNGPremultipliedAlphaEnabled(on);
        const std::string pvr = files().getStringFromFile("every_alpha.png");
        expect_equal(pvr.substr(0, 3), "PVR");
        assert_int_equal(pvr[4], on || MOCK_BACKEND ? 2 : 0);
        assert_true(pvr.substr(pvr.size() - straight.size()) == (on ? premultiplied : straight));
    }
}

void modsAreOneOption(void **)
{
    put_text("saves/mods/hats/hero.png", "8 8 with a hat");
    put_text("saves/mods/broken.lpak", "?");
    adapter::Options options;
    options.mods = "mods";
    install("scene.lpak", options);
    assert_true(adapter::mount(fixture_path("next.patch.lpak")));
    expect_equal(shown(spriteOf("hero.png")) + shown(spriteOf("grows.png")),
                 "with a hat 8large 16");
    assert_true(noted("broken.lpak"));
}

void aLoadUnderWayGetsTheNewPicture(void **)
{
    const Game game;
    mock::textures().addImageAsync("later.png");
    assert_true(adapter::mount(fixture_path("next.patch.lpak")));
    expect_equal(mock::textures().finishAsync()->image.picture, "new later");
}

void filesThatDoNotLoadLeaveTheOldOnes(void **)
{
    const Game game;
    for (const char *name : {"hero.png", "moves.plist", "walk.plist"}) {
        put_text(text_of("saves/broken/%s", name), "?");
    }
#ifndef MOCK_AXMOL
    put_text("saves/broken/fonts/x.ttf", "?");
#endif
    assert_true(adapter::mount("broken"));
    expect_equal(game.view(), firstView);
    assert_true(noted(inRoot("moves.plist") + " has changed, but cannot be loaded"));
    assert_true(adapter::mount(fixture_path("next")));
    expect_equal(game.view(), nextView);
}

void theGamesOwnChoicesStay(void **)
{
    const Game game;
    frames().removeSpriteFrameByName("s1");
    frames().addSpriteFramesWithFile("swap.plist", "still.png");
    put_text("root/level2/hero.png", "8 8 another hero");
    files().addSearchPath("level2", true);
    assert_true(adapter::mount(fixture_path("next.patch.lpak")));
    const mock::SpriteFrame *frame = frames().getSpriteFrameByName("s1");
    expect_equal(shown(frame->getTexture(), frame->getRect()), "still 5");
    expect_equal(game.sprites[0]->getTexture()->image.picture, "new hero");
}

#ifndef MOCK_AXMOL
void oneFontUnderThreeNamesIsOneAtlas(void **)
{
    install("scene.lpak");
    files().setFilenameLookupDictionary({{"body", {"fonts/x.ttf"}}});
    for (const char *name : {"./fonts/x.ttf", "fonts/x.ttf", "body"}) {
        labelIn(name, 10);
    }
    assert_int_equal(atlasesAlive(), 1);
    expect_equal(files().fullPathFromRelativeFile("fonts/x.ttf", "ui/a.csb"), "ui/fonts/x.ttf");
}
#endif

void anEditShowsWithReload(void **)
{
    Strings told;
    adapter::Options options;
    options.reload = true;
    options.sources = scratch_path("assets");
    options.onReload = [&](const Strings &paths) { told = paths; };
    put_directory("assets");
    const Game game(options);
    put_text("assets/paint.png", "8 8 edited");
    for (int frame = 0; frame < 2000 && told.empty(); frame++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        mock::Director::getInstance()->getScheduler()->update(0.01F);
    }
    assert_true(told == Strings{inRoot("paint.png")});
    expect_equal(game.sprites[5]->getTexture()->image.picture, "edited");
}

void aTraceIsWrittenAsTheGameRunsAndWhenItEnds(void **)
{
    adapter::Options options;
    options.trace = "run.trace";
    const Game game(options);
    const auto holds = [](const char *line) {
        return strstr(file_bytes(scratch_path("saves/run.trace")).data, line) != nullptr;
    };
    mock::Director::getInstance()->getScheduler()->update(5);
    assert_true(holds("\nk.plist\thd/k.plist\n") && !holds("later.png") && !holds("sd/k.png"));
    files().isFileExist("later.png");
    FileUtils::setDelegate(nullptr);
    mock::Director::getInstance()->getScheduler()->update(5);
    assert_true(holds("\nlater.png\tlater.png\n"));
}

} // namespace

int runChangeTests()
{
    const CMUnitTest tests[] = {
        ROW(aPatchAndItsRemovalReachEverything),
        ROW(soDoADirectoryAndAPack),
        ROW(soDoesAChangeThroughTheCApi),
        ROW(aRetouchedPictureChangesNothingElse),
        ROW(bothScenesOfATransitionFollow),
        ROW(sizesAndRectanglesThatTheGameSetStay),
        ROW(samplingStaysAndOldTexturesAreUsedAgain),
        ROW(aPictureIsLoadedAgainAsItFirstWas),
        ROW(nodesThatAreMadeOfSpritesFollow),
#if LARDER_ENGINE_STRETCHES
        ROW(widgetsFollowAndKeepTheirInsets),
#endif
        ROW(whatCannotFollowStaysWhole),
        ROW(mapsFollowTheirTilesetAndTheirFile<mock::FastTMXTiledMap>),
#ifndef MOCK_AXMOL
        ROW(mapsFollowTheirTilesetAndTheirFile<mock::TMXTiledMap>),
#endif
        ROW(picturesPackedAsPvrObeyThePremultiplyingSwitch),
        ROW(modsAreOneOption),
        ROW(aLoadUnderWayGetsTheNewPicture),
        ROW(filesThatDoNotLoadLeaveTheOldOnes),
        ROW(theGamesOwnChoicesStay),
#ifndef MOCK_AXMOL
        ROW(oneFontUnderThreeNamesIsOneAtlas),
#endif
        ROW(anEditShowsWithReload),
        ROW(aTraceIsWrittenAsTheGameRunsAndWhenItEnds),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
