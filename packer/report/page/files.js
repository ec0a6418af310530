/* The files, their types, and the tree that the treemap shows. */
"use strict";

/**
 * @typedef {"raw" | "packed"} Measure
 * @typedef {ReturnType<typeof readFiles>[number]} Asset
 * @typedef {Asset | Folder} TreeNode
 *
 * @typedef {object} Folder
 * @property {string} path as it is shown
 * @property {string} name
 * @property {Partial<View>} view what opens it
 * @property {Folder | null} parent
 * @property {TreeNode[]} children the largest first
 * @property {number} count
 * @property {number} raw
 * @property {number} packed
 */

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
  TYPES.flatMap((type) => type.extensions.map((extension) => [`*.${extension}`, type])),
);

const USES = [
  { value: "unused", label: "Unused", tone: "var(--warning)" },
  { value: "perhaps", label: "Perhaps in use", tone: "var(--note)" },
  { value: "used", label: "In use", tone: "var(--faint)" },
  { value: "unreferenced", label: "No reference found", tone: "var(--accent)" },
];

/** @param {string} path */
function extensionOf(path) {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? `*${path.slice(dot).toLowerCase()}` : "no extension";
}

/** @param {CheckReport} report */
function readFiles({ files: { paths, raw, packed, use, reason }, reasons }) {
  return paths.map((path, i) => {
    const start = path.lastIndexOf("/") + 1;
    const extension = extensionOf(path);
    return {
      path,
      folder: path.slice(0, start),
      name: path.slice(start),
      extension,
      type: TYPE_OF_EXTENSION.get(extension) ?? TYPES[TYPES.length - 1],
      use: i < use.length ? USES[use[i]] : null,
      reason: i < reason.length ? reasons[reason[i]] : "",
      folded: fold(path),
      raw: raw[i],
      packed: packed[i],
    };
  });
}

/**
 * The view's folder, holding these files. By type, a folder for each extension comes first.
 * @param {Asset[]} files
 * @param {View} view
 * @param {Measure} measure
 */
function buildTree(files, view, measure) {
  /** @type {Map<string, Folder>} */
  const folders = new Map();
  /** @type {(extension: string, folder: string) => Folder} */
  const folderAt = (extension, folder) => {
    const path = folder + extension;
    let found = folders.get(path);
    if (!found) {
      const above = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1);
      const isTop = folder === view.folder;
      const isRoot = isTop && extension === view.extension;
      const parent = isRoot ? null : isTop ? folderAt("", folder) : folderAt(extension, above);
      const name = isTop ? extension : folder.slice(above.length);
      const opening = { folder, extension, skip: "" };
      found = { path, name, view: opening, parent, children: [], count: 0, raw: 0, packed: 0 };
      parent?.children.push(found);
      folders.set(path, found);
    }
    return found;
  };
  const root = folderAt(view.extension, view.folder);
  for (const file of files) {
    folderAt(view.by === "type" ? file.extension : view.extension, file.folder).children.push(file);
  }
  // Parents were made before their children, so this goes from the leaves up.
  for (const folder of [...folders.values()].reverse()) {
    folder.children.sort((a, b) => b[measure] - a[measure]);
    if (folder === root) {
      folder.children.splice(0, Number(view.skip));
      folder.view.skip = view.skip;
    }
    folder.count = sum(folder.children, (child) => ("count" in child ? child.count : 1));
    folder.raw = sum(folder.children, (child) => child.raw);
    folder.packed = sum(folder.children, (child) => child.packed);
  }
  return root;
}

/**
 * @param {TreeNode} node
 * @returns {Asset[]}
 */
const filesBelow = (node) => ("children" in node ? node.children.flatMap(filesBelow) : [node]);

/**
 * A folder takes the colour of what is largest in it.
 * @param {TreeNode} node
 * @returns {string}
 */
const colourOf = (node) => ("children" in node ? colourOf(node.children[0]) : node.type.colour);

/** @param {Asset} file */
const describeUse = ({ use, reason }) => [use?.label, reason].filter(Boolean).join(": ");

/** @param {TreeNode} node */
function describeSizes(node) {
  const count = "count" in node ? `${formatCount(node.count, "file")}, ` : "";
  const isCopy = node.raw > 0 && node.packed === 0;
  const packed = isCopy ? "stored once with a copy elsewhere" : `${formatSize(node.packed)} packed`;
  return `${count}${formatSize(node.raw)} raw, ${packed}`;
}
