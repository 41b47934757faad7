"""What the rules `tell`, just before it happens. notation/log.py takes each one's details."""

(
    MOVE_CHOSEN,
    AUCTION_ENDS,
    EXPANDED,  # told afterwards
    HEX_DEVELOPS,
    CHICAGO_REACHED,
    WABASH_OPENED,  # told afterwards
    DIVIDEND_PAID,
    ROUND_ENDS,
    ROUND_BEGUN,  # told afterwards
) = range(9)
