/** Short names for what the server sends. `.ci/types` generates server.d.ts from the server's own models. */

import type { components, paths } from "../../.types/server.js";

type Schemas = components["schemas"];

export type Scene = Schemas["Scene-Output"];
export type SceneTable = Extract<Scene["data"], { source: "table" }>;
export type SceneColumn = SceneTable["columns"][number];
export type Variables = Scene["variables"] & { y: string };
export type Model = Scene["model"];
export type Rival = Schemas["Rival"];
export type Exercise = Schemas["Exercise"];

export type Picture = Schemas["Picture"];
export type Frame = Schemas["Frame"];
export type ChartSpec = Schemas["Chart"];
export type Axis = ChartSpec["x"];
export type Handle = Schemas["Handle"];
export type Contours = Schemas["Contours"];
export type TextTable = Schemas["TextTable"];
export type Mark = ChartSpec["marks"][number];
export type MarkOf<Kind extends Mark["kind"]> = Extract<Mark, { kind: Kind }>;

export type News = Schemas["News"];
export type Lead = Schemas["Lead"];
export type QuestionRequest = Schemas["QuestionRequest"];
export type ReadTable = Reply<"POST", "tables">;
export type Doubt = Schemas["Doubt"];
export type RefusalBody = Schemas["Refusal"];

/** Every dotted path into a value. */
type PathsIn<Value> = Value extends unknown[]
  ? `${number}`
  : Value extends object
    ? { [Key in keyof Value & string]: Key | `${Key}.${PathsIn<Value[Key]>}` }[keyof Value & string]
    : never;

/** New values for parts of a scene, by path. */
export type Changes = { [Path in PathsIn<Scene>]?: unknown };

export type Method = "GET" | "POST" | "PUT" | "DELETE";

/** A route with each `{parameter}` replaced by any string, as in a script's template literal. */
type Pattern<Route> = Route extends `${infer Head}{${string}}${infer Tail}`
  ? `${Head}${string}${Pattern<Tail>}`
  : Route;
type IsSame<A, B> = [A, B] extends [B, A] ? true : false;
type Operation<M extends Method, Path extends string> = {
  [Route in keyof paths]: IsSame<Pattern<Route>, `/api/v1/${Path}`> extends true ? paths[Route][Lowercase<M>] : never;
}[keyof paths];
type Json<Body> = { content: { "application/json": Body } };

/** What a call answers. It is `unknown` if the server has no such call. */
export type Reply<M extends Method, Path extends string> =
  Operation<M, Path> extends { responses: { 200: Json<infer Body> } } ? Body : unknown;

/** What a call may be sent. */
export type Sent<M extends Method, Path extends string> =
  Operation<M, Path> extends { requestBody: Json<infer Body> } ? Partial<Body> : never;

/** A step of the short route. */
export type Stop = { slug: string; step: string };

/** The JSON that pages arrive with, by the id of its script element. */
export interface Embedded {
  opening: { scene: Scene; picture: Picture };
  attempt: { scene: Scene; picture: Picture };
  example: Picture;
  covers: Record<string, ChartSpec>;
  route: Stop[];
  "lab-setup": {
    letters: string;
    families: Model["noise"]["family"][];
    columns: Record<string, { name: string; kind: string }[]>;
    most: Record<"rows" | "columns" | "predictors" | "edits" | "groups" | "size", number>;
  };
}

type Tags = HTMLElementTagNameMap;
type Before<Text, Stop extends string> = Text extends `${infer Head}${Stop}${string}` ? Head : Text;
type TagIn<Selector> = Before<Before<Before<Before<Selector, "[">, ":">, ".">, "#">;

/** The element that a selector finds, judged by its last tag: `#share input[name=link]` finds an input. */
export type ElementOf<Selector> = Selector extends `${infer First}, ${infer Others}`
  ? ElementOf<First> | ElementOf<Others>
  : Selector extends `${string} ${infer Last}`
    ? ElementOf<Last>
    : TagIn<Selector> extends keyof Tags
      ? Tags[TagIn<Selector>]
      : HTMLElement;

/** The few functions of Plotly that the pages call. */
export interface Plotly {
  react(root: HTMLElement, traces: object[], layout: object, config: object): Promise<unknown>;
  toImage(figure: object, options: object): Promise<string>;
  purge(root: HTMLElement): void;
}

declare global {
  interface Window {
    /** Absent until its script has loaded. */
    Plotly?: Plotly;
    SwaggerUIBundle(options: object): unknown;
  }
  interface DocumentEventMap {
    mounted: CustomEvent<{ stage: import("./core/stage.js").Stage | null | undefined; signal: AbortSignal }>;
  }
}
