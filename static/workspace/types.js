// The shapes that the workspace's modules share. The browser never loads this file.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "./app.js" */
/** @import { Choice } from "./editor/concept-ids.js" */
/** @import { Passage, Piece } from "./text/offsets.js" */

/**
 * @typedef {object} Span as annotator.text.Span, with a label's id
 * @property {number} start
 * @property {number} end
 * @property {string} label
 * @property {Piece[]} [fragments]
 * @property {Record<string, string>} [attributes]
 * @property {string} [concept] one id, several joined by "|", or NIL
 * @property {boolean} [doubt] the linker suggested the concept, and is not sure of it
 * @property {string} [offered] the first candidate that was shown, where no concept had been suggested
 * @property {Proposal[]} [proposed] what the context spoke for. It stays whatever the person makes of the values
 * @property {string} [source]
 * @property {string} [entry]
 * @property {string} [reason]
 * @property {number} [score]
 *
 * @typedef {{name: string, value: string, source?: string, reason?: string}} Proposal a value for an attribute
 * @typedef {{start: number, end: number, label: string, backwards?: boolean, proposed: Proposal[]}} Stretch
 * Some words, such as those after "no". A span with its label gets its values if it starts in them, or with `backwards` if it ends in them.
 * @typedef {[pieces: Piece[], label: string] | string} End a span, or the id of a concept
 * @typedef {{label: string, head: End, tail: End, source?: string, reason?: string}} Relation a labelled link
 * @typedef {{label: string, source?: string, reason?: string}} Category a label on the whole document
 * @typedef {Span | Relation | Category} Annotation
 * @typedef {"span" | "relation" | "category"} Kind
 * @typedef {{spans: Span[], relations: Relation[], categories: Category[]}} Annotations each layer is in order, and no end dangles
 *
 * @typedef {{before: Span | null, after: Span | null, of?: undefined, derived?: undefined, offered?: true}} SpanEdit
 * @typedef {{before: Relation | null, after: Relation | null, of: "relation", derived?: true, offered?: true}} RelationEdit
 * It is derived if it follows from an edit of a span in the same gesture, and is no action of the person's.
 * Nor is one that is offered: it gives a new span a link or its proposed values, or takes the link back with the span.
 * @typedef {{before: Category | null, after: Category | null, of: "category", derived?: undefined, offered?: undefined}} CategoryEdit
 * @typedef {SpanEdit | RelationEdit | CategoryEdit} Edit
 *
 * @typedef {object} Label
 * @property {string} id
 * @property {string} name
 * @property {string} colour
 * @property {string} [short]
 * @property {string} [key]
 * @property {string} [definition]
 * @property {string[]} [examples]
 * @property {{name: string, values?: string[], required?: boolean, default?: string}[]} [attributes]
 * @property {"none" | "nest" | "any"} [overlap]
 * @property {"optional" | "required"} [concept_ids] where concept ids are part of its work
 * @property {string[]} [vocabularies]
 * @property {Kind} [kind] what it is a label of, if not of spans
 * @property {boolean} [directed] false for a relation that has no direction
 * @property {"spans" | "concepts"} [between]
 * @property {string[]} [heads] the names of the span labels that a relation may lead from, unless any will do
 * @property {string[]} [tails]
 * @property {{name?: string, one_of?: boolean, required?: boolean}} [group] of a category
 * @property {string} [merged_into] in an alias: the id under which its spans are read today
 * @property {string[]} [parted] the labels from which the undoing of a merge has parted it, while this page was open
 * @property {{attribute: string, to: string, value?: string}[]} [renamings] what became of its attributes and values
 *
 * @typedef {Map<string, Label>} Labels
 *
 * @typedef {object} Candidate a concept that the linker or the search offers
 * @property {string} id
 * @property {string} name
 * @property {string[]} synonyms
 * @property {string[]} parents
 * @property {boolean} sure
 * @property {string} reason
 * @property {string} [matched] the name that fitted what was typed
 */

/**
 * @typedef {object} Selection an annotation if it has a key, else words, else (empty) a place between words
 * @property {number} start
 * @property {number} end
 * @property {string} [key]
 * @property {Kind} [of] what is or was selected here, if not a span. It has no words then, only a place in Tab's order
 * @property {boolean} [backward] its start is the end that moves
 *
 * @typedef {"keys" | "pointer"} Via how a person did something, which the log keeps
 * @typedef {{by: number, edge?: "start" | "end", exact?: boolean}} Move by a word, or by a character if exact
 *
 * @typedef {object} Fallout what the latest steps on one span did besides what was asked for
 * @property {number} steps
 * @property {Span[]} former the spans as they were, whose words name a concept that has gone
 * @property {Span[]} replaced
 * @property {Relation[]} unlinked those that went with their span or concept
 * @property {[name: string, value: string][]} cleared attributes
 * @property {string[]} clearedConcepts those that went because the new label has other vocabularies
 * @property {{span: Span, choice: Choice, count: number}} [settled] a concept was chosen at that span, for so many mentions
 * @property {string[]} doubtful values and concepts that a person chose for other words
 *
 * @typedef {object} Editor it holds the three layers, so it serves wherever Annotations are asked for
 * @property {Passage} text
 * @property {Labels} labels
 * @property {Annotations} suggestions those of the annotations at the start that were nobody's own work
 * @property {Stretch[]} [stretches]
 * @property {Span[]} spans in reading order
 * @property {Relation[]} relations
 * @property {Category[]} categories
 * @property {Selection} selection
 * @property {string} [recent] the key of the span that was selected last
 * @property {string[]} kept the keys of the annotations that the person has touched
 * @property {string[]} accepted the keys of those that they kept as they stood, proposed values and all
 * @property {string[]} filled the keys of the spans whose concepts the page filled in
 * @property {SpanEdit | null} last the change that can be repeated
 * @property {Fallout | null} fallout
 * @property {(edits: Edit[]) => Edit[]} [alongside] the purpose's hook, lent to a command while it runs
 * @property {Edit[][]} done
 * @property {Edit[][]} undone
 */

/**
 * @typedef {"waiting" | "open" | "finished" | "skipped" | "withdrawn"} State
 * @typedef {object} Question
 * @property {number} id
 * @property {number} worksheet
 * @property {string} url of the workspace at that worksheet, or "" if it was taken away
 * @property {[number, number] | null} place unless it is about the whole text
 * @property {number} start
 * @property {number} end
 * @property {string} quote
 * @property {string} text
 * @property {string} answer
 *
 * @typedef {object} SentWorksheet as the server sends it
 * @property {number} id
 * @property {string} text
 * @property {{start: number, number: string, title?: string, passage?: object}[]} sections
 * @property {"assisted" | "scratch"} condition
 * @property {boolean} [unsuggested] It is from scratch only because its pre-annotation failed or was cancelled.
 * @property {string} purpose
 * @property {number} round
 * @property {boolean} [imported]
 * @property {boolean} readOnly a later round has taken its place
 * @property {string} [latestRound] the URL of this document in that round
 * @property {string} document the id that it was imported under
 * @property {State} state
 * @property {number} revision
 * @property {Span[]} spans
 * @property {Relation[]} [relations]
 * @property {Category[]} [categories]
 * @property {Span[] | Partial<Annotations> | null} shown null while nothing has changed
 * @property {Record<string, string>} [names] of its concepts
 * @property {string} note
 * @property {Question[]} questions
 * @property {any} extra what the server adds for this purpose
 *
 * @typedef {Omit<SentWorksheet, "shown" | keyof Annotations> & {shown: Annotations, editor: Editor}} Worksheet one in hand; its annotations now are the editor's
 *
 * @typedef {object} Purpose every part is optional
 * @property {(worksheet: Worksheet, app: App) => ComponentChildren} [banner] stands above the active document
 * @property {(worksheet: Worksheet, app: App) => ComponentChildren} [footer] stands under the active document
 * @property {(one: any, worksheet: Worksheet) => string} [caption] stands after the label's name. `one` is any kind of annotation
 * @property {(one: any, worksheet: Worksheet) => ComponentChildren} [origin] replaces "Where it came from"
 * @property {(one: any, worksheet: Worksheet) => boolean} [tentative] whether it is drawn as a suggestion
 * @property {(worksheet: Worksheet) => Annotation[]} [stops] what Tab visits; removing one goes on to the next
 * @property {(one: any, worksheet: Worksheet) => Annotation[]} [rivals] what keeping it drops, besides what the scheme forbids
 * @property {(edits: Edit[], worksheet: Worksheet) => Edit[]} [alongside] edits that go before a gesture's own, in the same step
 * @property {(span: Span, worksheet: Worksheet) => {concept: string, name: string, note: string}[]} [concepts] the ids to choose among first. Where this exists, no id is filled in
 * @property {(worksheet: Worksheet) => boolean} [isBlind] the linker's candidates would tell which of those it offered
 * @property {(one: Annotation, worksheet: Worksheet) => string} [leftOpen] what keeping it does not settle
 * @property {(span: Span, worksheet: Worksheet) => {wrong?: boolean, noConcept?: string}} [drawn] whether it is a mistake, and what stands for its missing concept
 * @property {(link: Relation, worksheet: Worksheet) => boolean} [livesOn] whether a link that went with its end is still there on that end's rival
 * @property {(worksheet: Worksheet) => Editor} [arrive] the editor when the document becomes active
 * @property {(worksheet: Worksheet) => {open: Annotation, notice: string} | undefined} [unfinished] the first thing to decide before the document can be finished, and how
 * @property {(worksheet: Worksheet) => string} [notePrompt] a question to answer on finishing, or ""
 * @property {(worksheet: Worksheet) => Partial<Change>} [submits] what a finish says besides its note
 * @property {(worksheet: Worksheet) => boolean} [locked] whether edits are ignored
 * @property {() => string} [withdrawn] why the active document has gone, where that may not be the lead's doing
 * @property {(worksheet: Worksheet) => {done?: string, skip?: string, skipPrompt?: string, skipped?: string, unfinish?: string, advice?: string}} [words] in the place of those of labelling. An empty `skip` means that it cannot be skipped
 * @property {(app: App) => void} [finish] does what Enter does
 * @property {boolean} [staysOnceBegun] a withdrawn document can still be finished, and the server then answers for it
 * @property {boolean} [staysAfterFinish] the first Enter fetches the worksheet again, the second moves on
 */

/**
 * @typedef {object} Change
 * @property {string} id
 * @property {number} worksheet
 * @property {number} revision the one that it was made on
 * @property {"edit" | "submit" | "skip" | "unfinish" | "time" | "lookup"} kind
 * @property {string} [gesture]
 * @property {Edit[]} edits
 * @property {string} at
 * @property {number} active_ms
 * @property {number} verification_ms
 * @property {string} [note]
 * @property {number} [replaces] in a consensus: the other person's record, which this one knowingly replaces
 *
 * @typedef {object} Overview what holds for the whole assignment, and may change while the page is open
 * @property {[number, State][]} outline
 * @property {Label[]} labels
 * @property {Label[]} [aliases]
 * @property {string} [reading] changes with each merge of labels, its undoing, and each renaming of attributes
 * @property {"" | "unread" | "changed"} guidelines
 * @property {Question[]} answers those not read yet
 * @property {boolean} askSatisfaction
 * @property {string} [nextBatch] its URL
 * @property {string} [nextRound] the URL of a later round of this batch, with work to do
 * @property {any} [result] the score, at the end of training
 *
 * @typedef {{owner: string, changes: Change[], want: number[], overview: boolean, reading?: string}} Request
 * @typedef {{status: "applied" | "duplicate" | "stale" | "refused", revision?: number, reason?: string, withdrawn?: boolean}} Outcome
 * @typedef {{outcomes: Outcome[], worksheets: SentWorksheet[], unready: number[], overview: Overview | null}} Reply
 * @typedef {{worksheet: number, edit?: Edit, reason?: string, refused?: Edit, imported?: boolean}} Conflict an edit that no longer fits,
 * a change that was refused, work that crossed an import, or with none of these, a document that was taken away while it was active
 *
 * @typedef {object} Start what the server puts in the page
 * @property {string} owner who the outbox belongs to
 * @property {Record<string, string>} urls
 * @property {string} project
 * @property {number} batch
 * @property {string} [title] in the place of the batch, where the page is not for an assignment
 * @property {string} language of the texts
 * @property {number} round
 * @property {string} note from the lead
 * @property {{name: string, url: string}[]} lookups
 * @property {"list" | "reading"} view
 * @property {number} ahead how many documents to hold after the active one
 * @property {number} behind
 * @property {Overview} overview
 * @property {number | null} at
 * @property {boolean} chosen whether the address named that worksheet
 * @property {[number, number] | null} [place] the words in it that the address named
 * @property {boolean} [fromScratch] the whole batch comes without suggestions
 * @property {SentWorksheet[]} worksheets
 */

export {};
