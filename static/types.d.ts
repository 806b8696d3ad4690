// The shapes that the scripts share: the server's JSON, what the browser stores, and the page's elements.

/** One token a line: a letter (a capital for assonance), "-" for unrhymed, "" for none yet. Joined letters share vowels. */
type Scheme = { letters: string[]; joins: string[][] };
type Spelling = { text: string; end_word: string };
type Line = Spelling & { id: number; modern: Spelling; opens_stanza?: boolean; broken?: boolean };
type Said = { scheme: Scheme | null; doubt: boolean; comment: string; broken: number[] };
type Answer = Said & { state: string; number: number; note: string };
/** `words` is a digest of the end words, and `ticket` the server's signed record of what it showed. */
type Shown = { words?: string; ticket?: string; suggestion?: { scheme: Scheme; confidence: number | null } };
type Unit = Shown & { id: number | string; lines: Line[]; todo: boolean; answer?: Answer | null; number?: number } & ForCurator;
/** `stamp` changes with the text, the answers and the gold. `caption` says where the letters come from. */
type ForCurator = { stamp?: string; caption?: string; note?: string };
/** A poem to work on, or the practice round. */
type Assignment = { kind: string; units: Unit[]; title?: string; byline?: string; language?: string; total?: number };

type Refusal = { code: string; message: string };
type NextReply = ({ sheet: Assignment } | { stop: Refusal } | Refusal) & { answered?: number };
type Receipt = { code?: undefined; state: string; message: string; answer: Answer };
type Conflict = { code: "conflict"; message?: undefined; answer: Answer };
type Invalid = { code: "invalid"; message: string; answer?: undefined };
type SubmitReply = (Receipt | Conflict | Invalid) & { next?: NextReply };
type PracticeReply = Partial<Refusal> & { right?: boolean; scheme?: Scheme; explanation?: string };
/** A poem for a curator. It is `pending` while a worker makes its suggestions. */
type Reading = Assignment & { poem: number; url: string; warning: string; pending: boolean };
type Progress = { read: number; total: number; outlook: string };
type ReadingReply = ({ sheet: Reading } | { stop: Refusal } | Refusal) & { progress?: Progress };
type GoldReply = Partial<Refusal> & { units?: Partial<Unit>[] };
type Replies = { next: NextReply; submit: SubmitReply | GoldReply; practice: PracticeReply; poem: ReadingReply; undo: Partial<Refusal>; redo: Partial<Refusal> };
type Fields = Record<string, string | number | boolean | undefined>;

// Browsers hold these across an upgrade, so their keys must stay.
type StoredDraft = Shown & { draft: ReturnType<Draft["toJSON"]> };
type OutboxEntry = { unit: Unit["id"]; quotation: string; kept: StoredDraft; fields: Fields; conflict?: boolean; at?: number };
/** One save of a curator. `drafts` has what they typed themselves, by the unit's id. */
type Save = { poem: number; units: Unit["id"][]; quotation: string; drafts: Record<string, StoredDraft>; fields: Fields };
type EarlierSaves = { canUndo: boolean; canRedo: boolean };

/** What the commands act on: a student's session or a curator's. `takes` tells whether it has run a command itself. */
type Work = {
  outbox: { waiting: Set<unknown> };
  ask(fields?: Fields): unknown;
  advance(): unknown;
  submit(stanza: Stanza, intent: Intent): unknown;
  check?(stanza: Stanza): unknown;
  takes?(command: string, argument: string): boolean;
};

type Draft = import("./work/draft.js").Draft;
type Snapshot = { letters: string[]; grey: string[]; joins: string; doubt: boolean; broken: number[]; cursor: number; revisedPair: number[] };
/** `before` is the draft as it was before the letter, when it had `steps` steps to undo. */
type Typing = { letter: string; digits: string; before: Snapshot; steps: number };
type Intent = "save" | "skip" | "withdraw";
type Stanza = import("./work/stanza.js").Stanza;
type Arc = { from: number; to: number; lane: number; colour: number; assonance: boolean };
type Marks = { suggestion?: Scheme | null; cursor?: number; picked?: number | null; reported?: number[] };
type TextField = HTMLInputElement | HTMLTextAreaElement;
/** The workbench's elements that are of a special kind, or that some campaigns lack. */
type Controls = { guidelines: HTMLDialogElement; more: HTMLDetailsElement; progress: HTMLProgressElement | null; comment: TextField | null; joins: TextField | null };
type ElementById<Id> = Id extends keyof Controls ? Controls[Id] : HTMLElement;
type HtmxEvent = CustomEvent<{ target: Element }>;
