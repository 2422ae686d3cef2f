// What Python sends to be painted. scene.py declares the same shapes, and explains them.

export type Role = "" | "data" | "constant" | "model" | "other" | "mine" | "true";
export type Ticks = [number, string][];

export interface Action {
  do: string;
  arguments: Record<string, unknown>;
}

export interface Field {
  kind:
    "button" | "check" | "radios" | "select" | "box" | "slider" | "area" | "file" | "note" | "grid";
  label: string;
  action?: Action;
  value?: string | boolean | null;
  options?: [string, string][];
  stop?: number;
  steps?: number;
  remark?: string;
  enabled?: boolean;
  repeats?: boolean;
  words?: boolean;
  pressing?: boolean;
  takes_files?: boolean;
  headings?: string[];
  rows?: Field[][];
}

export interface Shape {
  style: "dots" | "stroke" | "thin" | "sticks" | "squares" | "tint" | "wash" | "band" | "hatch";
  points: string;
  role?: Role;
  variant?: number;
  size?: number;
  hollow?: boolean;
  faint?: boolean;
}

export interface Pin {
  x: number;
  y: number;
  role?: Role;
  variant?: number;
  hollow?: boolean;
}

export interface Label {
  text: string;
  x: number;
  y: number;
  detail?: string;
  role?: Role;
  variant?: number;
}

export interface Handle {
  action: Action;
  label: string;
  text: string;
  x: number;
  y: number;
  moves: "x" | "y" | "xy";
  look?: "knob" | "point" | "line" | "level" | "wall";
  role?: Role;
  stop?: number;
  steps?: number;
  span?: [number, number];
  reach?: [number, number, number, number];
  jumps?: boolean;
  nudge?: [number, number];
  choose?: Action;
  remove?: Action;
  twin?: string;
}

export interface Scale {
  title: string;
  ticks: Ticks;
}

export interface Picture {
  kind: "chart";
  title?: string;
  x: Scale;
  y: Scale;
  shapes: Shape[];
  pins: Pin[];
  labels: Label[];
  ends: Label[];
  feet: Label[];
  handles: Handle[];
  click?: Action;
  share?: number;
  aspect?: number;
  small?: boolean;
}

export interface Segment {
  start: number;
  end: number;
  role?: Role;
  variant?: number;
  style?: "solid" | "tint" | "hatch";
}

export interface Row {
  name: string;
  segments: Segment[];
  numbers: string[];
  remark?: string;
  role?: Role;
  variant?: number;
  beyond?: boolean;
  action?: Action;
  open?: boolean;
}

export interface Rows {
  kind: "rows";
  title?: string;
  headings: string[];
  key?: [string, Segment][];
  rows: Row[];
  share?: number;
}

export interface Room {
  kind: "guest";
  share?: number;
}

export interface Piece {
  text: string;
  role?: Role;
  variant?: number;
  style?: "strong" | "struck";
}

export interface Mark {
  name: string;
  detail: string;
  at: number;
  role: Role;
  variant?: number;
  hollow?: boolean;
  beyond?: boolean;
}

export interface Track {
  marks: Mark[];
  ticks: Ticks;
  segments: Segment[];
  dots?: number[];
  title?: string;
  window?: [number, number];
}

export interface Bar {
  track: Track;
  inset?: Track;
  measure?: [Segment, Segment];
  formulas: Piece[][];
  caption: string;
  handles?: Handle[];
}

export interface Headline {
  name: string;
  value: string;
  role?: Role;
}

export interface Task {
  kind: string;
  text: string;
  status?: string;
  done?: boolean;
  progress?: string;
  hint?: string;
  explanation?: string;
  fields?: Field[];
}

export interface Scene {
  summary?: string;
  task?: Task;
  pictures?: (Picture | Rows | Room)[];
  height?: number;
  formulas?: Piece[][];
  caption?: string;
  omitted?: string;
  bar?: Bar;
  headline?: Headline;
  readouts?: Headline[];
  fields?: Field[];
  more?: Field[];
  saves?: Field[];
  problem?: string;
}
