/* The data that page.c puts in the page. Findings and the summary are those of `check --json`. */

interface Place {
  file: string;
  line: number | null;
  note: string | null;
}

interface Finding {
  code: string;
  level: "error" | "warning" | "note";
  message: string;
  advice: string;
  bytes: number;
  memory: number;
  loads: number;
  dead: boolean;
  paths: string[];
  names: string[];
  places: Place[];
}

/** Left out for a file that has its path for a name, and nothing more. */
interface Links {
  path: string;
  names: string[];
  referrers: Place[];
  needs: string[];
}

/** A variant or a resolution. For each name that it lacks, `lacks` has another's file. */
interface Variant {
  name: string;
  files: number;
  raw: number;
  lacks: string[];
}

interface Thumbnail {
  path: string;
  width: number;
  height: number;
  source: string | null;
}

interface CheckReport {
  title: string;
  root: string;
  version: string;
  estimated: boolean;
  findings: Finding[];
  summary: {
    errors: number;
    warnings: number;
    notes: number;
    references: number;
    allowed: number;
    known: number;
    unchecked: string[];
  };
  /** `use` numbers the rows of USES, and `reason` those of `reasons`. Both need --unused. */
  files: { paths: string[]; raw: number[]; packed: number[]; use: number[]; reason: number[] };
  reasons: string[];
  links: Links[];
  named_by_game: number;
  variants: Variant[];
  thumbnails: Thumbnail[];
}
