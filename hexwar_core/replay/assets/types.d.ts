// What Python puts in the pages: see `frames.py`, `sprites.py`, `shell.py` and `table/controls.py`.

type Point = { x: number; y: number };
type Hex = Point & { label: string; terrain: string; name?: string };
type Attributes = Record<string, string | number | boolean | undefined | null>;
type Child = Node | string | false | 0 | undefined | null;

/** One way that a counter has looked. `art` and `marks` are the numbers of drawings. */
interface Look {
  id?: string;
  name: string;
  side: string;
  steps?: number;
  of?: number;
  values?: string;
  about?: string;
  aside?: boolean;
  markers: string[];
  weight: number;
  art: number;
  marks: number;
}

interface Tables {
  pieces: Map<string, [place: string, look: number]>;
  backs: Map<string, [look: number, count: number]>;
  hexes: Map<string, [under: number, over: number, holder: string, markers: string[]]>;
  hands: Map<string, [side: string, count: number, ...titles: string[]]>;
  cards: Map<string, string>;
  status: Map<string, string>;
  score: Map<string, number>;
  losses: Map<string, number>;
  clock: Map<"turn" | "phase", number | string>;
  result: Map<"level" | "winner", string>;
}

interface Frame {
  n: number;
  act?: [side: string, action: string];
  set?: Partial<Record<keyof Tables, Record<string, any>>>;
  log?: [depth: number, text: string, combat?: number][];
  arrows?: [kind: string, owner: any, ...hexes: string[]][];
}

interface Row {
  kind: "odds" | "modifier" | "factor" | "needs" | "roll" | "note";
  frame: number;
  rule?: string;
  text?: string;
  amount?: string;
  figures?: string[];
  column?: string;
  who?: string;
  dice?: string[];
  art?: number[];
  result?: string;
  meaning?: string;
}

interface Combat {
  frame: number;
  last: number;
  title: string;
  rule?: string;
  when: { turn?: number; phase?: string };
  attackers: number[];
  defenders: number[];
  rows: Row[];
}

interface Game {
  size: [number, number];
  outline: string;
  hexes: [label: string, x: number, y: number, terrain: string, name?: string][];
  sides: { id: string; name: string; colour: string; ink: string }[];
  turns: [first: number, last: number];
  looks: Look[];
  art: string[];
  key?: [name: string, art: number][];
  teams?: Record<string, string>;
  secrets?: boolean;
  views?: [viewer: string, reel: { frames: Frame[]; combats: Combat[] } | null][];
  kinds?: string[];
}

/** A counter that is being dragged. */
interface Drag {
  move(point: Point): void;
  drop(point: Point | null): void;
}
