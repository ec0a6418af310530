/* The files, their types, and the trees that the treemap shows. */
"use strict";

const TYPES = [
  ["Images", "#6fb1e4", "png jpg jpeg webp gif bmp tga tif tiff pvr ccz pkm ktx dds astc svg psd"],
  ["Audio", "#f2a65a", "ogg mp3 wav m4a aac caf flac opus mid aif aiff mod xm bank"],
  ["Video", "#e98b8b", "mp4 webm ogv mov avi mkv m4v"],
  ["Fonts", "#c4a1e8", "ttf otf ttc fnt woff woff2"],
  ["Scenes", "#7fcba4", "tmx tsx tmj tsj tx map csb csd ccb ccbi exportjson"],
  ["Models", "#ee9fcb", "c3t c3b obj mtl fbx gltf glb material skel"],
  ["Data", "#e5cf62", "plist json xml atlas txt csv tsv cfg ini yaml yml po mo db manifest"],
  ["Code", "#6fd0d3", "lua luac js jsc py nut vsh fsh vert frag glsl"],
  ["Other", "#b9b3a6", ""],
].map(([name, colour, extensions]) => ({ name, colour, extensions: extensions.split(" ") }));

const TYPE_OF_EXTENSION = new Map(
  TYPES.flatMap((type) => type.extensions.map((extension) => [`.${extension}`, type])),
);

function extensionOf(path) {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot).toLowerCase() : "";
}

/** Turns the data's columns into {path, folder, name, extension, type, folded, raw, packed}. */
function readFiles({ paths, raw, packed }) {
  return paths.map((path, i) => {
    const start = path.lastIndexOf("/") + 1;
    const extension = extensionOf(path);
    return {
      path,
      folder: path.slice(0, start),
      name: path.slice(start),
      extension,
      type: TYPE_OF_EXTENSION.get(extension) ?? TYPES.at(-1),
      folded: fold(path),
      raw: raw[i],
      packed: packed[i],
    };
  });
}

/** Each grouping gives the path of the folder in which a file is shown. */
const GROUPINGS = {
  folder: (file) => file.folder,
  type: (file) => `${file.extension ? `*${file.extension}` : "no extension"}/${file.folder}`,
};

/** A map from "", "ui/" and so on to folders: {path, name, parent, children, count, raw, packed}. */
function buildTree(files, grouping) {
  const folders = new Map();
  const folderAt = (path) => {
    let folder = folders.get(path);
    if (!folder) {
      const start = path.lastIndexOf("/", path.length - 2) + 1;
      const parent = path ? folderAt(path.slice(0, start)) : null;
      const name = path.slice(start, -1);
      folder = { path, name, parent, children: [], count: 0, raw: 0, packed: 0 };
      parent?.children.push(folder);
      folders.set(path, folder);
    }
    return folder;
  };
  folderAt("");
  for (const file of files) {
    folderAt(GROUPINGS[grouping](file)).children.push(file);
  }
  // Parents were made before their children, so this goes from the leaves up.
  for (const folder of [...folders.values()].reverse()) {
    for (const child of folder.children) {
      folder.count += child.count ?? 1;
      folder.raw += child.raw;
      folder.packed += child.packed;
    }
  }
  return folders;
}

/** Sorts a folder only when it is looked into. */
function largestFirst(folder, measure) {
  if (folder.sortedBy !== measure) {
    folder.children.sort((a, b) => b[measure] - a[measure]);
    folder.sortedBy = measure;
  }
  return folder.children;
}

/** A folder takes the colour of what is largest in it. */
function colourOf(node, measure) {
  while (node.children) {
    node = largestFirst(node, measure)[0];
  }
  return node.type.colour;
}
