"""An answer without a model: the best sentences of the best passages, word for word."""

from graph.helpdesk.answer import Answer, Quote, source_of
from graph.helpdesk.excerpts import excerpt, with_lead_in
from handbook.search import Hit

_MOST_SOURCES = 3
_PASSAGE_MARGIN = 0.08  # how far behind the best passage another may be and still be quoted
_SENTENCE_MARGIN = 0.15  # the same for a sentence
_NEIGHBOUR_LOSS = 0.1  # an exception or a figure often follows the sentence that matches


def quote_best_sentences(hits: list[Hit]) -> list[Quote]:
    """Takes sentences, best first, for as long as the reply has room."""
    hits = [hit for hit in hits[:_MOST_SOURCES] if hit.score >= hits[0].score - _PASSAGE_MARGIN]
    chosen: list[set[int]] = [set() for _ in hits]
    for rank, position in _best_first(hits):
        more = [*chosen]
        more[rank] = chosen[rank] | with_lead_in(hits[rank].passage, position)
        if not _is_repeat(hits, chosen, rank, position) and Answer(quotes=_quotes(hits, more)).fits:
            chosen = more
    return _quotes(hits, chosen)


def _best_first(hits: list[Hit]) -> list[tuple[int, int]]:
    """The sentences worth quoting, as their hit's rank and their position in it."""
    worth: dict[tuple[int, int], float] = {}
    for rank, hit in enumerate(hits):
        scores = hit.sentence_scores
        for position, score in enumerate(scores):
            score = max(score, scores[max(position - 1, 0)] - _NEIGHBOUR_LOSS)
            worth[rank, position] = hit.score - (max(scores) - score)
    good = [sentence for sentence in worth if worth[sentence] >= hits[0].score - _SENTENCE_MARGIN]
    return sorted(good, key=lambda sentence: -worth[sentence])


def _is_repeat(hits: list[Hit], chosen: list[set[int]], rank: int, position: int) -> bool:
    sentence = hits[rank].passage.sentences[position]
    return any(
        hit.passage.sentences[each] == sentence
        for hit, taken in zip(hits, chosen, strict=True)
        for each in taken
    )


def _quotes(hits: list[Hit], chosen: list[set[int]]) -> list[Quote]:
    """One for each section, in the order of the hits."""
    by_source: dict[str, list[Quote]] = {}
    for hit, positions in zip(hits, chosen, strict=True):
        if positions:
            by_source.setdefault(source_of(hit.passage), []).append(
                Quote(excerpt(hit.passage, positions), hit.passage)
            )
    return [Quote("\n…\n".join(one.text for one in some), some[0].passage) for some in by_source.values()]
