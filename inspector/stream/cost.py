"""What a response cost at list prices, from an offline table. The table is slow to import."""

from functools import lru_cache

from inspector.assembly import Usage


def has_price(model: str | None, usage: Usage) -> bool:
    """Whether it is worth loading the table to look."""
    is_real = model is not None and not model.startswith("scripted")
    return is_real and usage.input is not None and usage.output is not None


@lru_cache(maxsize=1024)
def estimated_cost(model: str | None, usage: Usage) -> float | None:
    """In US dollars. None for an unknown model or unknown counts."""
    if not (model and has_price(model, usage)):
        return None
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read or 0,
        cache_write_tokens=usage.cache_write or 0,
    )
    for provider in (None, "aws", "openrouter"):
        try:
            return float(genai_prices.calc_price(counts, model, provider_id=provider).total_price)
        except (LookupError, ValueError):
            continue
    return None


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}" if cost < 1 else f"${cost:,.2f}"
