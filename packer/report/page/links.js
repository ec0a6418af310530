/* Keys by which an address names findings. They hold in a later report, where a finding's rank,
 * its lines and its figures have changed, and it may have gained or lost a file. */
"use strict";

/** @param {string} text */
function digest(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

/** @param {Finding} finding */
const wordingOf = ({ message }) => digest(message.replace(/[\d.,]+ (bytes?|[KMGT]iB|files?)\b/g, ""));
/** @param {Finding} finding */
const filesOf = ({ places, paths }) => [...places.map((place) => place.file), ...paths];

/** @param {Finding} finding */
function keyOf(finding) {
  const { code, names } = finding;
  return [code, digest(filesOf(finding)[0]), digest(names[0] ?? ""), wordingOf(finding)].join("_");
}

/**
 * The finding of that code about the same file and name; or else a group in the same words.
 * @param {Finding[]} findings
 * @param {string} key
 */
function findByKey(findings, key) {
  const [code, file, name, wording] = key.split("_");
  const sameCode = findings.filter((finding) => finding.code === code);
  const sameSubject = sameCode.filter(
    (finding) =>
      filesOf(finding).some((each) => digest(each) === file) &&
      (name === digest("") || finding.names.some((each) => digest(each) === name)),
  );
  return (
    sameSubject.find((finding) => keyOf(finding) === key) ??
    sameSubject.find((finding) => wordingOf(finding) === wording) ??
    sameSubject[0] ??
    sameCode.find((finding) => finding.paths.length > 1 && wordingOf(finding) === wording)
  );
}
