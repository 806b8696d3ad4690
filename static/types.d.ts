// The shapes that the scripts share: the server's JSON, what the browser stores, and the page's elements.

/** One token a line: a letter (a capital for assonance), "-" for unrhymed, "" for none yet. Joined letters share vowels. */
type Scheme = { letters: string[]; joins: string[][] };
type Spelling = { text: string; end_word: string };
type Line = Spelling & { id: number; modern: Spelling; opens_stanza?: boolean; broken?: boolean };
type Said = { scheme: Scheme | null; doubt: boolean; comment: string; broken: number[] };
type Answer = Said & { state: string; number: number; note: string };
/** `words` is a digest of the end words, and `ticket` the server's signed record of what it showed. */
type Shown = { words?: string; ticket?: string; suggestion?: { scheme: Scheme; confidence: number } };
type Unit = Shown & { id: number | string; lines: Line[]; todo: boolean; answer?: Answer | null; number?: number };
/** A poem to work on, or the practice round. */
type Assignment = { kind: string; units: Unit[]; title?: string; byline?: string; language?: string; total?: number };

type Refusal = { code: string; message: string };
type NextReply = ({ sheet: Assignment } | { stop: Refusal } | Refusal) & { answered?: number };
type Receipt = { code?: undefined; state: string; message: string; answer: Answer };
type Conflict = { code: "conflict"; message?: undefined; answer: Answer };
type Invalid = { code: "invalid"; message: string; answer?: undefined };
type SubmitReply = (Receipt | Conflict | Invalid) & { next?: NextReply };
type PracticeReply = Partial<Refusal> & { right?: boolean; scheme?: Scheme; explanation?: string };
type Replies = { next: NextReply; submit: SubmitReply; practice: PracticeReply };
type Fields = Record<string, string | number | boolean | undefined>;

// Browsers hold these across an upgrade, so their keys must stay.
type StoredDraft = Shown & { draft: ReturnType<Draft["toJSON"]> };
type OutboxEntry = { unit: Unit["id"]; quotation: string; kept: StoredDraft; fields: Fields; conflict?: boolean; at: number };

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
