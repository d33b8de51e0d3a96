/* The election and the line change. docs/model.md says what is abstracted, and why.
 *
 * Set with -D:
 *     MEMBERS  2 to 4
 *     WITNESS  1 for a relay beside up to three members, or 0
 *     ROUNDS   the highest round that may be won: 3 or 4
 *     PLAYED   the highest round whose winner goes on to act as host: ROUNDS, or one less
 *     CHANGES  of the line, in all: up to 3
 *     FLAW     a rule to break, of those below
 *     CLAIM    what to check, of those below */

#define NONE 0
#define VOTE_FOR_OLDER_LINE 1
#define VOTE_TWICE 2
#define ACKNOWLEDGE_AFTER_VOTING 3
#define FORGET_OLD_HEIRS 4
#define FORGET_NEW_HEIRS 5
#define PROMOTE_STALE_MIRROR 6
#define PROMOTE_UNHEARD_MEMBER 7
#define CHANGE_TWO_VOTERS 8
#define SKIP_FIRST_AGREEMENT 9
#define KEEP_SEAT_AFTER_RESTART 10
#define WITNESS_AS_HALF_A_VOTE 11

#define ONE_HOST_A_ROUND 1
#define LATER_HOSTS_HAVE_TICK 2
#define HEIRS_HAVE_TICK 4
#define ALL_PROMISES 7
#define NO_SECOND_TAKEOVER 8 /* It is false, and its failure shows how far the search goes. */
#define claim(which, truth) assert((CLAIM & which) == 0 || (truth))

/* The witness is two more members, which can only vote: before its restart, and after. */
#define KEYS (MEMBERS + 2 * WITNESS)
#if WITNESS
byte witness = MEMBERS;
#define IS_RUNNING(m) ((m) < MEMBERS || (m) == witness)
#else
#define IS_RUNNING(m) true
#endif

/* A set of members has a bit for each. */
#define ONLY(m) (1 << (m))
#define EVERYONE (ONLY(KEYS) - 1)
#define WITNESSES (EVERYONE & ~(ONLY(MEMBERS) - 1))
#define IN(m, set) (((set) >> (m)) & 1)
#define SIZE(set) (IN(0, set) + IN(1, set) + IN(2, set) + IN(3, set) + IN(4, set))
#if FLAW == WITNESS_AS_HALF_A_VOTE
#define WEIGHT(set) (2 * SIZE(set) - SIZE((set) & WITNESSES))
#else
#define WEIGHT(set) SIZE(set)
#endif
#define MAJORITY(set, of) (2 * WEIGHT((set) & (of)) > WEIGHT(of))

/* A line is named by its revision, as one number that keeps their order. */
#define COUNTS (CHANGES + 1)
#define FIRST_OF(round) (((round) - 1) * COUNTS)
#define ROUND_OF(revision) ((revision) / COUNTS + 1)
#define IS_FIRST(revision) ((revision) % COUNTS == 0)

/* What has been published. A line with no voters has not been, or is behind everyone. */
byte voters[PLAYED * COUNTS], heirs[PLAYED * COUNTS];
byte winner[ROUNDS + 1];
byte term[ROUNDS + 1]; /* The round in which its winner's spell began; 0 until it is won. */
byte newest, changes;

/* What each member knows. */
byte line[KEYS], promised[KEYS];
byte votes[KEYS]; /* For it, in the round that it has promised; none unless it is standing. */
byte hosts;

/* What each host has heard: who has its line, who has at least the one before, and whose mirror
 * has the tick. */
byte have_line[KEYS], have_last[KEYS], have_tick[KEYS];

/* The search follows one tick, the first of some host's spell. Each of these is a set. */
byte holders; /* Whose world or mirror has it. */
byte author;  /* The host that ran it, until it confirms it or steps down. */
byte bound;   /* The hosts that have confirmed it, or began with it. */

/* Only the claims read these. */
byte confirmed_in; /* The round in which the tick was confirmed, or 0. */
byte won_without;  /* The highest round whose winner lacked it. */
byte latest;       /* The newest line that has been agreed. */

/* Scratch. What a choice may backtrack over cannot be hidden. */
byte pick, other;
hidden byte i, oldest;

#define HOST_OF(revision) winner[ROUND_OF(revision)]
#define TERM_OF(revision) term[ROUND_OF(revision)]
#define KEEPERS(revision) (ONLY(HOST_OF(revision)) | heirs[revision])
#define HAS_VOTED(m) (promised[m] > ROUND_OF(line[m]))

/* ---- Learning a line: allegiance.c and hearing.c ---- */

#define NEWS(revision) \
    :: revision < PLAYED * COUNTS && revision > line[me] && voters[revision] != 0 -> pick = revision

inline step_down() {
    hosts = hosts & ~ONLY(me);
    author = author & ~ONLY(me);
    bound = bound & ~ONLY(me);
    have_line[me] = 0;
    have_last[me] = 0;
    have_tick[me] = 0
}

inline acknowledge(host) {
    if
    :: IN(host, hosts) && ROUND_OF(line[me]) == ROUND_OF(line[host]) &&
       (!HAS_VOTED(me) || FLAW == ACKNOWLEDGE_AFTER_VOTING) ->
        have_line[host] = have_line[host] | (line[me] == line[host]) << me;
        have_last[host] = have_last[host] | (line[me] + 1 >= line[host]) << me
    :: else
    fi
}

/* Any newer line may arrive, from its host or in a refusal, however long ago it was sent. */
inline learn() {
    line[me] < newest ->
    if
    NEWS(1) NEWS(2) NEWS(3) NEWS(4) NEWS(5) NEWS(6) NEWS(7) NEWS(8) NEWS(9) NEWS(10) NEWS(11)
    fi;
    d_step {
        step_down();
        other = HOST_OF(pick);
        /* A member that comes from another host is welcomed afresh, with a new mirror stream. */
        have_tick[other] = have_tick[other] & ~((TERM_OF(pick) != TERM_OF(line[me])) << me);
        line[me] = pick;
        votes[me] = 0;
        promised[me] = (HAS_VOTED(me) -> promised[me] : ROUND_OF(pick));
        acknowledge(other)
    }
}

/* ---- The mirror. A frame replaces it whole, and counts even from a member that has voted. ---- */

#define MY_HOST HOST_OF(line[me])
#define FOLLOWS \
    (!IN(me, hosts) && IN(MY_HOST, hosts) && TERM_OF(line[MY_HOST]) == TERM_OF(line[me]))

inline take_frame() {
    d_step {
        FOLLOWS && (IN(MY_HOST, holders) -> !IN(me, have_tick[MY_HOST]) : IN(me, holders)) ->
        holders = holders & ~ONLY(me) | IN(MY_HOST, holders) << me;
        have_tick[MY_HOST] = have_tick[MY_HOST] | holders & ONLY(me)
    }
}

/* ---- The election: election.c, ballot.c and bt_begin_round ---- */

#define HAS_WON(c) MAJORITY(votes[c], voters[line[c]])
/* Standing only binds a candidate, so it is put off until the first vote comes. */
#define ASKS(c, round) \
    (round > promised[c] && IN(c, KEEPERS(line[c])) || \
     round == promised[c] && votes[c] != 0 && !HAS_WON(c))
#define IS_ASKED_BY(c) (c == me -> voters[line[c]] == ONLY(c) : IN(me, voters[line[c]]))
#define TRUSTS(c) \
    (line[c] >= line[me] && ROUND_OF(line[c]) == ROUND_OF(line[me]) && IN(c, KEEPERS(line[me])) || \
     line[c] < line[me] && FLAW == VOTE_FOR_OLDER_LINE)
#define MAY_PROMISE(round) (round > promised[me] || round == promised[me] && FLAW == VOTE_TWICE)
#define CANDIDATE(c, round) \
    :: c < MEMBERS && ASKS(c, round) && IS_ASKED_BY(c) && TRUSTS(c) -> other = c

inline vote_in(round) {
    round <= ROUNDS && MAY_PROMISE(round) ->
    if
    CANDIDATE(0, round) CANDIDATE(1, round) CANDIDATE(2, round) CANDIDATE(3, round)
    :: else -> goto next
    fi;
    d_step {
        votes[me] = (round > promised[me] -> 0 : votes[me]);
        votes[other] = (round > promised[other] -> ONLY(other) : votes[other]) | ONLY(me);
        promised[me] = round;
        promised[other] = round
    }
}

/* The first line has the same voters, and the same heirs but for the winner. */
inline begin_round(with_tick) {
    if
    :: !IN(me, hosts) ->
        hosts = hosts | ONLY(me);
        bound = bound | holders & ONLY(me);
        author = author | with_tick << me;
        holders = holders | with_tick << me
    :: else -> term[promised[me]] = TERM_OF(line[me])
    fi;
    pick = FIRST_OF(promised[me]);
    voters[pick] = voters[line[me]];
    heirs[pick] = heirs[line[me]] & ~ONLY(me);
    line[me] = pick;
    have_line[me] = 0;
    have_last[me] = 0
}

/* A takeover from a changed line of a host that took over itself, with the tick carried through. */
#define IS_SECOND_TAKEOVER \
    (!IN(me, hosts) && TERM_OF(line[me]) > 1 && !IS_FIRST(line[me]) && confirmed_in == 1)

inline win(with_tick) {
    d_step {
        votes[me] != 0 && HAS_WON(me) && (!with_tick || !IN(me, hosts) && holders == 0) ->
        claim(ONE_HOST_A_ROUND, term[promised[me]] == 0);
        claim(NO_SECOND_TAKEOVER, !IS_SECOND_TAKEOVER);
        won_without = (IN(me, holders) || won_without > promised[me] -> won_without : promised[me]);
        winner[promised[me]] = me;
        term[promised[me]] = promised[me];
        votes[me] = 0;
        if
        :: promised[me] <= PLAYED -> begin_round(with_tick)
        :: else
        fi
    }
}

/* ---- Counting: lineup.c ---- */

#define VOTERS(h) voters[line[h]]
#define HEIRS(h) heirs[line[h]]
#define LAST_HEIRS(h) heirs[line[h] - 1]
#define IS_UNOPPOSED(h) (!IS_FIRST(line[h]) && (HEIRS(h) | LAST_HEIRS(h)) == 0)
#define IS_AGREED(h) \
    (MAJORITY(have_line[h] | !HAS_VOTED(h) << h, VOTERS(h)) || IS_UNOPPOSED(h) || \
     IS_FIRST(line[h]) && FLAW == SKIP_FIRST_AGREEMENT)
#define BOTH_LINES_HEIRS \
    ((FLAW == FORGET_OLD_HEIRS -> 0 : LAST_HEIRS(me)) | (FLAW == FORGET_NEW_HEIRS -> 0 : HEIRS(me)))
#define HAVE_TICK(set, informed) (((set) & ~(have_tick[me] & informed)) == 0)

/* A host may not have heard yet that its line is agreed. The one before it in the round is. */
inline confirm() {
    d_step {
        IN(me, author) && !HAS_VOTED(me) &&
        (IS_AGREED(me) && HAVE_TICK(HEIRS(me), have_line[me]) ||
         !IS_FIRST(line[me]) && HAVE_TICK(BOTH_LINES_HEIRS, have_last[me])) ->
        author = 0;
        bound = bound | ONLY(me);
        confirmed_in = promised[me]
    }
}

/* ---- Changing the line: nomination.c ---- */

#define IS_CAUGHT_UP(m) (!IN(me, bound) || IN(m, have_tick[me]) || FLAW == PROMOTE_STALE_MIRROR)
#define IS_INFORMED(m) (IN(m, have_line[me]) || FLAW == PROMOTE_UNHEARD_MEMBER)
#define IS_FIT(m) (m < MEMBERS && !IN(m, HEIRS(me)) && IS_CAUGHT_UP(m) && IS_INFORMED(m))
#define OTHER(n) ((me + n) % MEMBERS)

/* Each set gains or loses the members that are given for it. */
inline propose(moved_voters, moved_heirs) {
    voters[line[me] + 1] = VOTERS(me) ^ (moved_voters);
    heirs[line[me] + 1] = HEIRS(me) ^ (moved_heirs)
}

inline change_line() {
    changes < CHANGES && IN(me, hosts) && !HAS_VOTED(me) && IS_AGREED(me) ->
    if
    :: pick = OTHER(1)
    :: MEMBERS > 2 -> pick = OTHER(2)
    :: MEMBERS > 3 -> pick = OTHER(3)
#if WITNESS
    :: pick = (IN(MEMBERS, VOTERS(me)) -> MEMBERS : witness)
#endif
    fi;
    if
    :: IN(pick, VOTERS(me)) -> propose(ONLY(pick), HEIRS(me) & ONLY(pick))
    :: !IN(pick, VOTERS(me)) && HEIRS(me) != 0 -> propose(ONLY(pick), 0)
    :: IN(pick, HEIRS(me)) -> propose(0, ONLY(pick))
    :: IS_FIT(pick) ->
        /* The heir that makes way for it, if any. */
        if
        :: SIZE(HEIRS(me)) < 2 -> other = 0
        :: IN(OTHER(1), HEIRS(me)) -> other = ONLY(OTHER(1))
        :: IN(OTHER(2), HEIRS(me)) -> other = ONLY(OTHER(2))
        :: IN(OTHER(3), HEIRS(me)) -> other = ONLY(OTHER(3))
        fi;
        propose(ONLY(pick) & ~VOTERS(me), ONLY(pick) | other)
    :: FLAW == CHANGE_TWO_VOTERS ->
        other = ONLY(pick) | ONLY(OTHER(1));
        propose(other, HEIRS(me) & other)
    :: else -> goto next
    fi;
    d_step {
        line[me]++;
        changes++;
        have_last[me] = have_line[me];
        have_line[me] = 0
    }
}

/* ---- After each step ---- */

/* Wipes what can never be read again, so that states which differ only there are one. */
inline tidy_host(h) {
    other = (changes < CHANGES -> EVERYONE : (IN(h, author) -> HEIRS(h) : 0));
    have_line[h] = (HAS_VOTED(h) -> 0 : have_line[h] & (other | VOTERS(h)));
    if
    :: IN(h, author) && !HAS_VOTED(h) && !IS_FIRST(line[h]) ->
        other = other | LAST_HEIRS(h);
        have_last[h] = have_last[h] & (HEIRS(h) | LAST_HEIRS(h))
    :: else -> have_last[h] = 0
    fi;
    have_tick[h] = have_tick[h] & (holders == 0 -> 0 : other)
}

/* Prints only when a trail is replayed. */
inline describe() {
    printf("member %d: line %d.%d (voters %x, heirs %x), promised %d; ", me, ROUND_OF(line[me]),
           line[me] % COUNTS + 1, VOTERS(me), HEIRS(me), promised[me]);
    printf("hosts %x, holders %x, confirmed in %d\n", hosts, holders, confirmed_in)
}

inline review() {
    /* A tick that can no longer be confirmed is of no interest, and another may be followed. */
    if
    :: author == 0 && confirmed_in == 0 ->
        holders = 0;
        bound = 0
    :: else
    fi;
    oldest = latest;
    for (i : 0 .. KEYS - 1) {
        newest = (line[i] > newest -> line[i] : newest);
        oldest = (IS_RUNNING(i) && line[i] < oldest -> line[i] : oldest);
        if
        :: IN(i, hosts) ->
            latest = (line[i] > latest && IS_AGREED(i) -> line[i] : latest);
            tidy_host(i)
        :: else
        fi
    }
    /* A host still reads the line before its own. */
    for (i : 0 .. oldest - 2) {
        voters[i] = 0;
        heirs[i] = 0
    }
    other = 0;
    describe();
    claim(LATER_HOSTS_HAVE_TICK, confirmed_in == 0 || won_without <= confirmed_in);
    claim(HEIRS_HAVE_TICK, confirmed_in == 0 || (KEEPERS(latest) & ~holders) == 0)
}

/* The winner of a round that is not played does nothing more. */
#define IS_DONE (PLAYED < ROUNDS && term[ROUNDS] != 0 && winner[ROUNDS] == me)

proctype member(byte me) {
end:
    do
    :: atomic {
        !IS_DONE ->
        if
        :: learn()
        :: take_frame()
        :: vote_in(2)
        :: vote_in(3)
        :: vote_in(4)
        :: win(false)
        :: win(true)
        :: confirm()
        :: change_line()
        :: else -> goto next
        fi;
        d_step { review() };
next:   pick = 0
    }
    od
}

#if WITNESS
/* ---- The witness: witness.c ---- */

/* It forgets its line and its promise, and any member may then found its lobby anew. */
inline restart() {
    !restarted ->
    if
    :: pick = 0
    :: pick = 1
    :: MEMBERS > 2 -> pick = 2
    fi;
    d_step {
        restarted = true;
        line[me] = 0;
        promised[me] = 0;
        witness = witness + (FLAW != KEEP_SEAT_AFTER_RESTART);
        me = witness;
        line[me] = line[pick];
        promised[me] = ROUND_OF(line[me]);
        other = HOST_OF(line[me]);
        acknowledge(other)
    }
}

proctype relay() {
    byte me = MEMBERS;
    bool restarted;
end:
    do
    :: atomic {
        if
        :: learn()
        :: vote_in(2)
        :: vote_in(3)
        :: vote_in(4)
        :: restart()
        fi;
        d_step { review() };
next:   pick = 0
    }
    od
}
#endif

/* Member 0 hosts round 1, under any line that everyone has: all of them, but for renaming. */
init {
    atomic {
        select(pick : 1 .. MEMBERS);
        voters[0] = ONLY(pick) - 1;
        select(pick : 0 .. 2);
        heirs[0] = (ONLY(pick + 1) - 2) & voters[0];
#if WITNESS
        select(pick : 0 .. 1);
        voters[0] = voters[0] | pick << MEMBERS;
        promised[MEMBERS] = 1;
#endif
        select(author : 0 .. 1);
        holders = author;
        hosts = ONLY(0);
        term[1] = 1;
        have_line[0] = ONLY(MEMBERS + WITNESS) - 2;
        d_step {
            for (i : 0 .. MEMBERS - 1) {
                promised[i] = 1
            }
            pick = 0
        }
        run member(0);
        run member(1);
#if MEMBERS > 2
        run member(2);
#endif
#if MEMBERS > 3
        run member(3);
#endif
#if WITNESS
        run relay()
#endif
    }
}
