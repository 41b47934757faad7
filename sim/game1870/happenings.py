"""What the rules `tell`, just before it happens. notation/log/ takes each one's details."""

(
    MOVE_CHOSEN,
    RUN_CHOSEN,
    STEP_LEFT,  # by typing the action of a later one
    PRIVATE_AWARDED,
    PRIVATE_DISCOUNTED,  # told afterwards
    PRIVATE_PAYS,
    PRIVATE_BOUGHT,
    PRIVATE_CLOSES,
    CORPORATION_STARTED,
    SHARES_BOUGHT,
    SHARES_SOLD,
    SHARE_REDEEMED,
    PRESIDENT_CHANGED,  # told afterwards
    CORPORATION_FLOATS,
    CORPORATION_CLOSES,
    SOLD_OUT,
    MARKER_MOVES,
    TILE_LAID,
    STATION_PLACED,
    REVENUE_SHARED,
    TRAIN_BOUGHT,
    PHASE_BEGINS,
    TRAINS_RUST,
    TOKENS_LEAVE,
    CASH_FORFEITED,
    BANK_RUNS_OUT,
    ROUND_BEGUN,  # told afterwards
    OPERATING_TURN_BEGINS,
    STOCK_TURN_SKIPPED,
    STEP_SKIPPED,
    PROTECTION_SKIPPED,
) = range(31)
