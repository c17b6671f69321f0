/**
 * What a model reads:
 * - a picture file's bytes (PNG, JPEG, WebP, BMP, GIF), or exactly the model's input bytes;
 * - a credential's bytes, which hold an input that an issuer has signed;
 * - pen strokes, as `[x, y]` points in any unit with y pointing down;
 * - RGBA pixels, such as a canvas's `ImageData`;
 * - for a table model, one row as CSV or JSON text.
 */
export type Input =
  | Uint8Array
  | { strokes: number[][][] }
  | { width: number; height: number; data: Uint8ClampedArray | Uint8Array }
  | string;

export interface PredictOptions {
  /** A model file, ours or Zero Gravity's. The default is the built-in digit model. */
  model?: Uint8Array;
}

export interface Prediction {
  /** The winning class, counted from 0. A model that predicts a value has none. */
  class?: number;
  label?: string;
  scores: number[];
  /** By class name, if the model has them. */
  probabilities?: Record<string, number>;
  /** What a regression model predicts. */
  value?: number;
}

/** Where a model's value lies, or the probability of one of its two classes. Both ends count. */
export interface Bound {
  atLeast?: number;
  atMost?: number;
  /** The name of the class whose probability is meant. */
  of?: string;
}

/** What a proof says about one input: a class, a value, or only that a bound is met. */
export interface Result {
  class?: number;
  label?: string;
  value?: number;
  /** The class's name, or else the value or the bound in words. */
  result: string;
}

/** With a {@link Bound}, the proof reveals nothing more, and an input outside it throws. */
export interface ProveOptions extends PredictOptions, Bound {
  /** Public text that the proof is bound to, up to 1,024 bytes. */
  message?: string;
  /** What the proof makes public. The default is `"class"`. */
  reveal?: "class" | "scores";
  /** The default is `"auto"`. Where WebGPU is missing or fails, the CPU is used. */
  backend?: "auto" | "cpu" | "gpu";
  /** The page that `link` points to. Without it, `link` is only the fragment. */
  site?: string;
  /** Commit to no input. Verifiers reject such a proof unless they allow it. */
  unsealed?: boolean;
  lookup?: "packed" | "residue";
}

export interface Proved extends Result {
  /** The proof file. It is safe to share. */
  proof: Uint8Array;
  /** The secret that reveals the input. An unsealed proof has none. */
  opening?: Uint8Array;
  link: string;
  /** The back end that really ran. */
  backend: "cpu" | "gpu";
}

export interface Issuer {
  /** What `attest` signs with. Whoever has it can vouch in this issuer's name. */
  secret: Uint8Array;
  /** The `.pub` file, for verifiers. */
  public: string;
}

/** One or more `.pub` files. */
export type IssuerFile = string | Uint8Array;

export interface AttestOptions extends PredictOptions {
  /** The issuer's secret. */
  issuer: Uint8Array;
  /** Whom or what the input is about, up to 256 bytes. Every proof shows it. */
  subject?: string;
  /** The last day on which it counts, in UTC, such as `"2030-12-31"`. */
  expires?: string;
  /** `"residue"` covers proofs made with that option too, which blocks the thread for long. */
  lookup?: "packed" | "residue";
}

/** A {@link Bound} is required of the proof. A tighter one meets it, and so does a value within it. */
export interface VerifyOptions extends PredictOptions, Bound {
  /** A key file, to use instead of a model. */
  key?: Uint8Array;
  /** Require the class with this number. */
  class?: number;
  /** Require the class with this name. */
  label?: string;
  /** Require this message. */
  message?: string;
  /** Require that one of these issuers vouches for the input. Without this, a signature counts for nothing. */
  issuer?: IssuerFile | IssuerFile[];
  /** Require that the issuer signed the input as being about this subject. */
  subject?: string;
  /** Require that this opening is the proof's. */
  opening?: Uint8Array;
  /** How many inputs the proof must be about. The default is 1, so an aggregate needs this. */
  count?: number | "any";
  /** Accept a proof that commits to no input. */
  allowUnsealed?: boolean;
  /** `"residue"` also accepts proofs made with that option, whose key blocks the thread for long. */
  lookup?: "packed" | "residue";
}

export interface Claim extends Result {
  /** Present if the prover revealed them. */
  scores?: number[];
  /** All 256 bits of the seal, in hexadecimal. Scripts compare this. An unsealed proof has none. */
  seal?: string;
  /** The seal's short form, for people. */
  fingerprint?: string;
}

/** The fields of {@link Claim} are those of the only claim, or of the opened one. */
export interface Accepted extends Partial<Claim> {
  accepted: true;
  /** The model's digest. */
  model: string;
  message: string;
  sealed: boolean;
  /** Whether some key has signed the input. Anyone can sign, so act only on `vouched`. */
  signed: boolean;
  /** Whether one of the required issuers vouches for the input. Only then are the next four present. */
  vouched: boolean;
  /** That issuer's key, in hexadecimal. */
  issuer?: string;
  /** What your own file calls that issuer. */
  issuerName?: string;
  subject?: string;
  expires?: string;
  /** The bound that every input meets, if that is what was proved. */
  bound?: Bound;
  /** One for each input. Only an aggregate has more than one. */
  claims: Claim[];
  /** The input that was proved, if an opening came with the proof. */
  input?: Uint8Array;
  /** That input by column, if it is a table's row: each cell's category, or its number's range. */
  row?: { column: string; reading: string }[];
}

export interface Rejected {
  accepted: false;
  reason: string;
}

/** Classifies one input. */
export function predict(input: Input, options?: PredictOptions): Promise<Prediction>;

/** Proves the class or value of one input, or a bound on it, on the calling thread. */
export function prove(input: Input, options?: ProveOptions): Promise<Proved>;

/** Makes a pair of keys, with which to vouch for inputs. `name` goes in the public file. */
export function newIssuer(name?: string): Promise<Issuer>;

/** Signs an input, and gives a credential, which is as secret as the input. `prove` takes it. */
export function attest(input: Input, options: AttestOptions): Promise<Uint8Array>;

/** Checks a proof file or a link. A false proof is a verdict; one that cannot be read throws. */
export function verify(proof: Uint8Array | string, options?: VerifyOptions): Promise<Accepted | Rejected>;
