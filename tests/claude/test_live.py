from support.lakes import refresh, rows
from support.stand_in_books import readers, write_named_book

CAP_USD = 0.25


def test_the_live_api_reads_a_small_book(live_claude, lake, library):
    write_named_book(library, "Ash")
    said = refresh(lake, library, reader="claude", max_usd=CAP_USD).notices
    assert readers(lake) == {"Ash": "claude"}, said
    assert rows(lake, "select key from areas order by position") == [(key,) for key in "123456"]
    [(cost_usd,)] = rows(lake, "select sum(cost_usd) from claude_calls")
    assert 0 < cost_usd <= CAP_USD
    # The cap rests on this: no call costs more than was set aside for it.
    overruns = """
        from claude_calls as sent join claude_calls as ended using (call_id)
        where sent.event = 'sent' and ended.cost_usd > sent.unconfirmed_usd
    """
    assert not rows(lake, overruns)
