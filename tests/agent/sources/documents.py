"""Sources made from Markdown, and a small diligence room."""

from hashlib import sha256

from engine.documents.formats import read_text
from engine.evidence.source import Document, Source


def source(name, markdown, superseded_by=None):
    digest = sha256(markdown.encode()).hexdigest()
    document = Document(name, name, "document", digest, digest, None, (), 0, superseded_by)
    return Source(document, read_text("source.md", markdown.encode()))


BOARD = source(
    "board.md",
    """# Acme board update

## Cash

Monthly burn was $420k in March, down from $455k in December. We closed the quarter with $7.56
million in the bank. That gives 18 months of runway.

## Team

Acme now has 42 employees. Ana joined as CFO in January 2026.

## Risks

The main risks are:

- Dependence on one reseller, which brings 38% of bookings.
- A pending patent lawsuit from Globex.

## Results

| In thousands | 2024 | 2025 |
|---|---|---|
| Deferred revenue | 300 | 640 |
| Revenue | 2,100 | 3,946 |
| Hosting (1) | 700 | 1,100 |
| Gross margin | 67% | 72% |
| Net result | (4,200) | (4,900) |

(1) Includes servers and bandwidth.
""",
)
MARKET = source(
    "market.md",
    """# Market study

Acme's wedge is scheduling software for dental clinics. Retention in that segment increased to 118%.

The addressable market is about $1.2 billion. The largest customer accounts for 11% of ARR.

## Competitors

Globex and Initech sell to hospital groups. Neither targets small clinics.
""",
)
ROOM = (BOARD, MARKET)

PACK = source(
    "pack.md",
    """# Q3 2026 board pack

Annual recurring revenue reached £12.4m. Net revenue retention was 112%. Gross margin fell to 68%
because of higher hosting charges. Cash at the quarter end was £3.1m. R&D is capitalised.

## Results

| £000 | Q3 actual | Q3 budget |
|---|---|---|
| Revenue | 3,050 | 3,200 |
| Operating expenses | 1,820 | 1,900 |
| EBITDA | 254 | 370 |
| Depreciation | 31 | 30 |

## Contacts

The agreement renews automatically. The Customer may terminate following a change of control.
""",
)
