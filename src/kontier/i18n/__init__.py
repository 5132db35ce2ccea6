"""Words, numbers and dates in the reader's language.

The core of Kontier makes no sentences. It reports a `Message` (a code with typed arguments) or a `Term` (a
member of an enumeration), and an interface turns these into words with a `Localizer`. All words come from the
gettext catalogues in `locales/`:

- `<language>/messages/<area>.po` words the codes that start with `<area>.`, in English too.
- `<language>/texts/*.po` translates the English texts of pages, commands and reports, and the terms.

A problem's remedy stands under its code with the context "remedy". An interface whose users need other advice
has its own, under "remedy cli", "remedy web", "remedy api" or "remedy python".
"""
