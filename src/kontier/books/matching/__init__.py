"""Keeping the documents in step with their records.

Whatever adds or removes records, gives a verdict or merges suppliers calls `regrouping.regroup`, which groups
the records concerned anew, and has `projection` write the documents. `doubts.review_matches` then links the
journal and works out what is suspected. `matches.Matches` is the use case in which people overrule all this.

`kontier.matching` defines the terms.
"""
