from tfidf_cli.ingest.spooling import MAX_BLOCKS_IN_MEMORY, Spool


def test_spool_is_reusable_after_it_overflows_to_disk():
    with Spool() as spool:
        for prefix in ("first", "second"):
            blocks = [f"{prefix} {index}" for index in range(MAX_BLOCKS_IN_MEMORY + 3)]
            for block in blocks:
                spool.append(block)
            assert list(spool.drain()) == blocks
