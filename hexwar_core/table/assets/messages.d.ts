// What the server sends: see `table.py` and `controls.py`.

/** A verb, with its hexes, its units or its buttons. */
interface Offer {
  verb: string;
  label: string;
  takes?: "hex" | "unit";
  arguments?: string[];
  buttons?: { action: string; label: string; word?: string; about?: string; angle?: number }[];
}

/** A decision has `offers`. A roll of real dice has `faces`, `count` and `lines`. */
interface Question {
  kind: string;
  text: string;
  rule?: string;
  offers?: Offer[];
  units?: string[];
  hexes?: string[];
  off_map?: Record<string, number>;
  faces?: string[];
  count?: number;
  lines?: string[];
}

interface Status {
  seats: string[];
  sides: string[];
  to_act: string | null;
  question: Question | null;
  ticket: string | null;
  undo: boolean;
  handed: string | null;
  left: string[];
}

interface Forecast {
  lines: string[];
  chances: [share: number, code: string, meaning: string][];
  assumes?: string;
}

interface Preview {
  refusal?: string;
  /** Whether a rule forbids this very action. */
  cited?: boolean;
  forecast?: Forecast;
  path?: [hex: string, cost: string, why: string][];
  costs?: Record<string, Record<string, number>>;
}

interface Message {
  status?: Status;
  reel?: [kept: number, frames: Frame[], over: number, combats: Combat[]];
  looks?: Look[];
  art?: string[];
  key?: Game["key"];
  reply?: string;
  refusal?: string;
  confirm?: Forecast;
  hint?: [action: string, words: string];
  preview?: Preview;
}

/** Something that one click does. */
interface Option {
  actions: string[];
  label: string;
  verb: string;
  unit?: string;
}
