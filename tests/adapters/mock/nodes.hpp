/* Stand-ins for the engines' counted objects and scene graph. */
#ifndef LARDER_TESTS_MOCK_NODES_HPP
#define LARDER_TESTS_MOCK_NODES_HPP

#include <memory>
#include <utility>
#include <vector>

/* A field with the engine's pair of calls. */
#define MOCK_PROPERTY(Type, getter, setter)                                                        \
    Type getter##_{};                                                                              \
    Type getter() const                                                                            \
    {                                                                                              \
        return getter##_;                                                                          \
    }                                                                                              \
    void setter(Type value)                                                                        \
    {                                                                                              \
        getter##_ = std::move(value);                                                              \
    }

#if defined(MOCK_AXMOL) || COCOS2D_VERSION >= 0x00040000
#define MOCK_BACKEND 1
#else
#define MOCK_BACKEND 0
#endif

namespace mock
{

/* The count is kept as the engine keeps it, but the memory stays until Director::reset. So a test
 * can count what is alive, and a use after the last release is a count below zero. */
class Ref
{
public:
    static std::vector<std::unique_ptr<Ref>> &all()
    {
        static std::vector<std::unique_ptr<Ref>> objects;
        return objects;
    }

    /* Nobody holds it yet, as after the engine's autorelease. */
    template <class Object, class... Arguments> static Object *make(Arguments... arguments)
    {
        auto *object = new Object(arguments...);
        all().emplace_back(object);
        return object;
    }

    virtual ~Ref() = default;

    void retain()
    {
        count_++;
    }

    void release()
    {
        count_--;
    }

    int getReferenceCount() const
    {
        return count_;
    }

    /* Of all that it holds, so that objects can be freed in any order. */
    virtual void letGo()
    {
    }

private:
    int count_ = 0;
};

template <class Object> class RefPtr
{
public:
    RefPtr(Object *object = nullptr)
    {
        if (object) {
            object->retain();
            held_.reset(object, [](Object *last) { last->release(); });
        }
    }

    Object *get() const
    {
        return held_.get();
    }

    Object *operator->() const
    {
        return get();
    }

private:
    std::shared_ptr<Object> held_;
};

template <class Item> using Vector = std::vector<Item>;

struct Size {
    Size(float w = 0, float h = 0) : width(w), height(h)
    {
    }

    float width;
    float height;
};

struct Vec2 {
    Vec2(float across = 0, float up = 0) : x(across), y(up)
    {
    }

    bool operator==(const Vec2 &other) const
    {
        return x == other.x && y == other.y;
    }

    float x;
    float y;
};

struct Rect {
    Rect(float x = 0, float y = 0, float width = 0, float height = 0)
        : origin(x, y), size(width, height)
    {
    }

    Vec2 origin;
    Size size;
};

struct Node : Ref {
    const Vector<Node *> &getChildren() const
    {
        return children;
    }

    Node *getChildByTag(int tag) const
    {
        for (Node *child : children) {
            if (child->getTag() == tag) {
                return child;
            }
        }
        return nullptr;
    }

    template <class Child> Child *add(Child *child)
    {
        child->retain();
        children.push_back(child);
        return child;
    }

    MOCK_PROPERTY(int, getTag, setTag)
    MOCK_PROPERTY(Size, getContentSize, setContentSize)
    MOCK_PROPERTY(Vec2, getAnchorPoint, setAnchorPoint)
    Vector<Node *> children;
};

struct Scene : Node {
};

/* It draws two scenes that are not its children. */
struct TransitionScene : Scene {
    Scene *_inScene = nullptr;
    Scene *_outScene = nullptr;
};

struct ClippingNode : Node {
    using Stencil = Node *;

    MOCK_PROPERTY(Stencil, getStencil, setStencil)
};

class ProtectedNode : public Node
{
public:
    void addProtectedChild(Node *child)
    {
        child->retain();
        _protectedChildren.push_back(child);
    }

protected:
    Vector<Node *> _protectedChildren;
};

} // namespace mock

#endif
