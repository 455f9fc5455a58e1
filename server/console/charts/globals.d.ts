// What plot.js uses of the window, where the published types stop short.
import type Graph from "dygraphs";
import type { dygraphs } from "dygraphs";

export interface Globals {
  Dygraph: typeof Graph & {
    PLUGINS: unknown[];
    Plugins: Record<string, unknown>;
    dateTicker: dygraphs.Ticker;
  };
  trustedTypes?: {
    createPolicy(name: string, rules: { createHTML(text: string): string }): unknown;
  };
}
