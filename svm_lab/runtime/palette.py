"""One palette. Figures say "$ink", style sheets say var(--ink), and the browser picks the theme.

The hues follow Okabe and Ito's colour-blind safe set, and no meaning rests on hue alone.
"""

# Light, dark.
PALETTE = {
    "paper": ("#ffffff", "#12161d"),
    "ink": ("#1b2430", "#eef2f7"),
    "muted": ("#566173", "#a5b0c0"),
    "grid": ("#1b243014", "#eef2f714"),
    "rule": ("#d5dbe4", "#323b49"),
    "wash": ("#f3f5f9", "#1c222c"),
    "accent": ("#0b63a5", "#6cb9f0"),
    "positive": ("#0072b2", "#56b4e9"),
    "negative": ("#d9770a", "#f0a532"),
    "positive-wash": ("#0072b255", "#56b4e955"),
    "negative-wash": ("#d9770a44", "#f0a53244"),
    "class-2": ("#009e73", "#3fc79a"),
    "class-3": ("#7d55c7", "#b79af0"),
    "class-4": ("#c43b2e", "#f2806f"),
    "tube": ("#0072b21f", "#56b4e924"),
    "street": ("#007a582b", "#3ddba830"),
    "cold": ("#e1edf8", "#22344a"),
    "hot": ("#4fa5e4", "#176fb5"),
    "slack": ("#b5307c", "#f08ac4"),
    "halo": ("#b5307c55", "#f08ac466"),
    "pair": ("#007a58", "#3ddba8"),
}

CLASS_COLOURS = {1: "$positive", -1: "$negative", 2: "$class-2", 3: "$class-3", 4: "$class-4"}
# Each shape, and how much larger it must be to look as heavy as a circle.
CLASS_SYMBOLS = {
    1: ("circle", 1.0),
    -1: ("triangle-up", 1.22),
    2: ("diamond", 1.0),
    3: ("cross", 1.1),
    4: ("triangle-down", 1.22),
}
