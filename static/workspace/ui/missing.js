// Leads to what the scheme requires, when a person tries to finish without it.

/** @import { App } from "../app.js" */
/** @import { Worksheet } from "../types.js" */
import { onSpan } from "../editor/selection.js";
import { missingFrom } from "../text/requirements.js";
import { quoteOf } from "../text/spans.js";
import { _, attributeText, ngettext, shortened } from "./html.js";

/** Selects and shows the first thing that is missing, and says whether there is one. @param {App} app @param {Worksheet} worksheet */
export function leadToMissing(app, { editor }) {
  const [first, ...others] = missingFrom(app.session.overview.labels, editor);
  if (!first) return false;
  const { name, span } = first;
  const quote = span && shortened(quoteOf(editor.text, span), 40);
  const need = span
    ? name
      ? _("“{quote}” still needs a value for {name}.", { quote, name: attributeText(name) })
      : _("“{quote}” still needs a concept.", { quote })
    : name
      ? _("This document still needs a category for {name}.", { name })
      : _("This document still needs a category.");
  const more = others.length
    ? ngettext("{count} more thing is missing.", "{count} more things are missing.", others.length)
    : "";
  if (span && name) app.session.run("select", onSpan(span));
  else if (span) app.concepts.leadTo(span);
  app.set({ notice: `${need} ${more}`.trim(), wanting: true });
  // Once it is drawn.
  queueMicrotask(() => {
    const field = document.querySelector(span ? ".details :is(.missing, .wanted)" : ".palette .missing");
    field?.scrollIntoView({ block: "nearest" });
    field?.querySelector("input")?.focus();
  });
  return true;
}
