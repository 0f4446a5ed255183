// The keywords and other fixed words that may stand at the cursor, which the tokens before it settle.
#include <string.h>

#include "compiler/ide/complete.h"
#include "compiler/workspace/stdlib.h"

#define MEMBERS "PROPERTY STOCK RATE PROC TABLE DATA NONNEGATIVE CHECK"
#define STATEMENTS "LET IF ELSE WHILE FOR"
#define EFFECTS "SET LINK UNLINK MOVE MOVETO MOVETOWARDS NEW REMOVE"

// The tokens of `TRANSITION (From, To) Name`.
enum { TRANSITION_HEAD_TOKENS = 7 };

// The keywords that start an item in this kind of block.
static const char *item_keywords(int block) {
    static const struct {
        int block;
        const char *words;
    } blocks[] = {
        {K_END, "MODEL CLASS DEFINE SCENARIO IMPORT FUNCTION UNIT SPEC DIMENSION " MEMBERS},
        {K_MODEL, "CLASS EXTEND PART AFFECT RELATION MULTIRELATION FUNCTION DIMENSION " MEMBERS},
        {K_CLASS, MEMBERS " STATE TRANSITION ACTION POSITION PART"},
        {K_EXTEND, MEMBERS " STATE TRANSITION ACTION POSITION PART AFFECT"},
        {K_PART, "SET AFFECT LINK"},
        {K_CONNECTION, "AFFECT " MEMBERS},
        {K_SCENARIO, "CONNECTION CONSTRAINT AFFECT RELATION MULTIRELATION " MEMBERS},
        {K_DEFINE, "SET LINK SPEC ACTIVATE AFFECT CHECK IGNORE SPACE TABLE DATA DIMENSION"},
        {K_FUNCTION, STATEMENTS " RETURN STOCK RATE PROC"},
        {K_NEW, "SET LINK"},
        {K_ACTION, STATEMENTS " " EFFECTS},
    };
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (blocks[i].block == block) return blocks[i].words;

    // The block of an IF or a loop may be in a function or in an action.
    return STATEMENTS " RETURN " EFFECTS;
}

// Whether the cursor follows the file of a DATA or a PROPERTY, or one of the clauses after that.
static bool follows_source(const Cursor *cursor) {
    int first = cursor_kind(cursor, 0);
    size_t count = cursor->item.count;
    if ((first != K_DATA && first != K_PROPERTY) || count < 4) return false;

    int word = cursor_kind(cursor, count - 2);
    return word == K_FROM || word == K_SHEET || word == K_COLUMN || word == K_BY || word == K_DATES || word == K_IGNORE;
}

// The keywords that may come next, with a blank between each two.
static const char *next_keywords(const Cursor *cursor) {
    int first = cursor_kind(cursor, 0);
    size_t count = cursor->item.count;

    if (count == 0) return item_keywords(cursor->block);
    if (count == 1 && first == K_NONNEGATIVE) return "STOCK RATE";
    if (count == 1 && first == K_CHECK) return "ALWAYS AT";
    if (count == 2 && cursor->block == K_DEFINE && cursor_kind(cursor, 1) == K_EQ) return "NEW";
    if (count == 2 && (first == K_CLASS || first == K_MODEL)) return "EXTENDS";
    if (count == 2 && first == K_DIMENSION) return "IN FROM";
    if (follows_source(cursor)) return first == K_DATA ? "COLUMN BY DATES IGNORE" : "COLUMN BY IGNORE";
    if (first == K_DATA && cursor_kind(cursor, count - 1) == K_DATES) return "DMY MDY YMD";
    if (count == TRANSITION_HEAD_TOKENS && first == K_TRANSITION) return "WHEN TIMEOUT RATE PROBABILITY";
    return "";
}

Strings keywords_at(Workspace *workspace, const Cursor *cursor) {
    Arena *arena = &workspace->arena;
    Strings words = {0};
    for (const char *rest = next_keywords(cursor); *rest; rest += strspn(rest, " ")) {
        size_t size = strcspn(rest, " ");
        VEC_PUSH(arena, &words, arena_string(arena, rest, size));
        rest += size;
    }

    int only_token = cursor->item.count == 1 ? cursor_kind(cursor, 0) : K_END;
    if (only_token == K_SPEC) {
        for (SpecKey key = 0; key < SPECS; key++) VEC_PUSH(arena, &words, spec_key_name(key));
    } else if (only_token == K_IMPORT) {
        for (size_t i = 0; stdlib_name(i); i++) VEC_PUSH(arena, &words, stdlib_name(i));
    } else if (cursor_follows_spec(cursor, &workspace->names, "METHOD")) {
        for (Method method = 0; method < METHODS; method++) VEC_PUSH(arena, &words, method_name(method));
    }
    return words;
}
