-- Baton's C API, for ffi.cdef. Generated from bindings/api.json by tools/bindings.
-- luacheck: no max line length
return [[
enum { BATON_KEY_BYTES = 32 };
enum { BATON_KEY_TEXT_BYTES = 65 };
enum { BATON_MAX_REASON_BYTES = 255 };
enum { BATON_MAX_DATAGRAM_BYTES = 1200 };
enum { BATON_PULSE_SECRET_BYTES = 64 };
enum { BATON_ADDRESS_TEXT_BYTES = 64 };
enum { BATON_TYPE_SHARED = 1 };
enum { BATON_TYPE_PLAYER = 2 };
enum { BATON_MAX_NAME_BYTES = 63 };
enum { BATON_MAX_TYPES = 1024 };
enum { BATON_MAX_FIELDS = 64 };
enum { BATON_MAX_RECORD_FIELDS = 60 };
enum { BATON_MAX_ANCESTORS = 16 };
enum { BATON_MAX_ELEMENT_MEMBERS = 16 };
enum { BATON_MAX_ENUM_VALUES = 1024 };
enum { BATON_MAX_INPUT_BYTES = 64 };
enum { BATON_DEFAULT_CEILING_BYTES = 65536 };
enum { BATON_MAX_CEILING_BYTES = 16777216 };
enum { BATON_SHARED = 1 };
enum { BATON_MAX_WRITES_DEPTH = 8 };
enum { BATON_MAX_PLAYERS = 1024 };
enum { BATON_MAX_HEIRS = 2 };
enum { BATON_NO_HEIRS = 255 };
enum { BATON_MAX_SCENE_BYTES = 255 };
enum { BATON_MAX_STORED_NAME_BYTES = 127 };
enum { BATON_MAX_WORLD_NAME_BYTES = 63 };
enum { BATON_MAX_MIGRATIONS = 4096 };
enum { BATON_MAX_COLUMNS = 16 };
enum { BATON_MAX_SOCKETS = 64 };
enum { BATON_MAX_JOINTS = 4096 };
enum { BATON_MAX_ASKED_EDITS = 64 };
enum { BATON_MAX_PINS = 65536 };
enum { BATON_MAX_GROUPS = 1024 };
enum { BATON_MAX_BLUEPRINT_PARTS = 65536 };
enum { BATON_MAX_BLUEPRINT_KINDS = 1024 };
enum { BATON_MAX_PROFILE_BYTES = 67108864 };
enum { BATON_MAX_CLOUD_VERSION_BYTES = 255 };
enum { BATON_UDP_MAX_SOCKETS = 2 };
enum { BATON_MAX_TITLE_BYTES = 64 };
enum { BATON_FIRST_LAN_PORT = 27770 };
enum { BATON_LAN_PORTS = 4 };
enum { BATON_MAX_LAN_LISTINGS = 256 };
enum { BATON_MAX_RELAY_LISTINGS = 4096 };
enum { BATON_MAX_ID_BYTES = 64 };
enum { BATON_MAX_TIER_BYTES = 31 };
enum { BATON_MAX_CLAIM_BYTES = 2047 };
enum { BATON_MAX_ISSUERS = 8 };
enum { BATON_MAX_AUDIENCES = 8 };
enum { BATON_MAX_LISTED = 65536 };
enum { BATON_MAX_PASSWORD_BYTES = 255 };
enum { BATON_MAX_GATES = 16 };
enum { BATON_MAX_TIMERS = 1024 };
enum { BATON_MAX_TALLIES = 256 };
enum { BATON_MAX_IMPAIRMENT_US = 60000000 };
enum { BATON_IMPAIRMENT_TEXT_BYTES = 80 };
enum { BATON_RELAY_PORT = 7770 };
enum { BATON_CODE_BYTES = 8 };
enum { BATON_MAX_GAME_KEY_BYTES = 128 };
enum { BATON_GAME_NAME_BYTES = 40 };
enum { BATON_INSPECTOR_PORT = 7780 };
enum { BATON_MIN_TOKEN_BYTES = 16 };
enum { BATON_MAX_TOKEN_BYTES = 128 };
enum { BATON_MAX_VIEWPOINTS = 64 };
enum { BATON_UNSEEN_SENDS = 4 };
enum { BATON_MAX_LEVELS = 256 };
enum { BATON_MAX_AUTHORED_NAME_BYTES = 255 };
enum { BATON_DEFAULT_TRANSFER_BYTES = 16777216 };
enum { BATON_MAX_TRANSFER_BYTES = 1073741824 };
enum { BATON_MAX_OPEN_TRANSFERS = 16 };
enum { BATON_TRANSFER_OFFER_MS = 30000 };
enum { BATON_TRANSFER_STALL_MS = 120000 };
enum { BATON_LINK_STREAMS = 4 };
enum { BATON_LINK_MAX_UNRELIABLE_BYTES = 8192 };
enum { BATON_MAX_LOG_TAGS = 64 };
enum { BATON_MAX_LOG_FIELDS = 16 };
enum { BATON_MAX_LOG_SECRETS = 64 };
enum { BATON_MAX_LOG_TEXT_BYTES = 2047 };
enum { BATON_MAX_LOG_VALUE_BYTES = 255 };
enum { BATON_MAX_CONTROLLERS = 4 };
enum { BATON_MAX_INPUT_DELAY = 6 };
enum { BATON_NO_INPUT_DELAY = 255 };
enum { BATON_MAX_REWIND_MS = 1000 };
enum { BATON_MAX_STATES = 64 };
enum { BATON_MAX_MATCH_PLAYERS = 8 };
enum { BATON_MAX_GUESSED_TICKS = 8 };
enum { BATON_CHECKSUM_TICKS = 30 };
enum { BATON_MAX_SPAWNS_IN_TICK = 256 };
enum { BATON_MAX_OBSERVERS = 8 };
enum { BATON_MAX_PERF_NOTES = 16 };
enum { BATON_MAX_PERF_SCENES = 64 };
enum { BATON_MAX_TRACE_DEPTH = 32 };
enum { BATON_SENTENCE_BYTES = 384 };
enum { BATON_MAX_REPLAY_NOTE_BYTES = 16384 };
enum { BATON_MAX_UNTAKEN_REPLAY_BYTES = 67108864 };
enum { BATON_MESSAGE_STREAMS = 4 };
enum { BATON_MAX_OPEN_REQUESTS = 1024 };
enum { BATON_MAX_OPEN_REQUEST_BYTES = 4194304 };
enum { BATON_ANY_MACHINE = 0 };
enum { BATON_MAX_MACHINES = 65535 };
enum { BATON_MAX_STATS = 1024 };
enum { BATON_MAX_STAT_EVENTS = 16 };
enum { BATON_STEAM_MAX_LOBBY_MEMBERS = 250 };
enum { BATON_STEAM_MAX_PEERS = 2048 };
enum { BATON_STEAM_DEFAULT_CHANNEL = 100 };
enum { BATON_MAX_TRAFFIC_NAMES = 128 };
enum { BATON_TRAFFIC_NAME_BYTES = 128 };
typedef struct baton_transport baton_transport;
typedef struct baton_schema baton_schema;
typedef struct baton_world baton_world;
typedef struct baton_session baton_session;
typedef struct baton_store baton_store;
typedef struct baton_archive baton_archive;
typedef struct baton_browser baton_browser;
typedef struct baton_relay baton_relay;
typedef struct baton_inspector baton_inspector;
typedef struct baton_endpoint baton_endpoint;
typedef struct baton_logbook baton_logbook;
typedef struct baton_perf baton_perf;
typedef struct baton_trace baton_trace;
typedef struct baton_profile baton_profile;
typedef struct baton_relay_load baton_relay_load;
typedef struct baton_sim baton_sim;
typedef struct baton_steam baton_steam;
typedef struct baton_allocator baton_allocator;
typedef struct baton_logger baton_logger;
typedef struct baton_address baton_address;
typedef struct baton_datagram baton_datagram;
typedef struct baton_pulse baton_pulse;
typedef struct baton_absence baton_absence;
typedef struct baton_driver baton_driver;
typedef struct baton_value baton_value;
typedef struct baton_type_config baton_type_config;
typedef struct baton_field_config baton_field_config;
typedef struct baton_world_config baton_world_config;
typedef struct baton_session_config baton_session_config;
typedef struct baton_store_record baton_store_record;
typedef struct baton_store_batch baton_store_batch;
typedef struct baton_store_provider baton_store_provider;
typedef struct baton_migration baton_migration;
typedef struct baton_store_config baton_store_config;
typedef struct baton_store_status baton_store_status;
typedef struct baton_world_stamp baton_world_stamp;
typedef struct baton_archive_head baton_archive_head;
typedef struct baton_archived_field baton_archived_field;
typedef struct baton_archived_record baton_archived_record;
typedef struct baton_vec2 baton_vec2;
typedef struct baton_vec3 baton_vec3;
typedef struct baton_quat baton_quat;
typedef struct baton_column baton_column;
typedef struct baton_pose baton_pose;
typedef struct baton_part_config baton_part_config;
typedef struct baton_edit baton_edit;
typedef struct baton_assembly_config baton_assembly_config;
typedef struct baton_part_info baton_part_info;
typedef struct baton_island_info baton_island_info;
typedef struct baton_joint_end baton_joint_end;
typedef struct baton_joint_info baton_joint_info;
typedef struct baton_motion baton_motion;
typedef struct baton_part_count baton_part_count;
typedef struct baton_cloud_file baton_cloud_file;
typedef struct baton_cloud_provider baton_cloud_provider;
typedef struct baton_http_cloud_config baton_http_cloud_config;
typedef struct baton_field_size baton_field_size;
typedef struct baton_lobby_config baton_lobby_config;
typedef struct baton_udp_config baton_udp_config;
typedef struct baton_udp_info baton_udp_info;
typedef struct baton_announcement baton_announcement;
typedef struct baton_browser_config baton_browser_config;
typedef struct baton_listing baton_listing;
typedef struct baton_claim baton_claim;
typedef struct baton_player_info baton_player_info;
typedef struct baton_door_config baton_door_config;
typedef struct baton_ban_info baton_ban_info;
typedef struct baton_timeline baton_timeline;
typedef struct baton_event baton_event;
typedef struct baton_impairment baton_impairment;
typedef struct baton_impair_config baton_impair_config;
typedef struct baton_relay_config baton_relay_config;
typedef struct baton_game_usage baton_game_usage;
typedef struct baton_inspector_config baton_inspector_config;
typedef struct baton_viewpoint baton_viewpoint;
typedef struct baton_sight_line baton_sight_line;
typedef struct baton_view_report baton_view_report;
typedef struct baton_authored baton_authored;
typedef struct baton_transfer_config baton_transfer_config;
typedef struct baton_transfer_info baton_transfer_info;
typedef struct baton_endpoint_config baton_endpoint_config;
typedef struct baton_link_event baton_link_event;
typedef struct baton_link_figures baton_link_figures;
typedef struct baton_endpoint_counters baton_endpoint_counters;
typedef struct baton_logbook_config baton_logbook_config;
typedef struct baton_log_field baton_log_field;
typedef struct baton_log_entry baton_log_entry;
typedef struct baton_play_config baton_play_config;
typedef struct baton_step_info baton_step_info;
typedef struct baton_prediction_status baton_prediction_status;
typedef struct baton_match_player baton_match_player;
typedef struct baton_match_status baton_match_status;
typedef struct baton_random baton_random;
typedef struct baton_member_info baton_member_info;
typedef struct baton_member_link baton_member_link;
typedef struct baton_observer baton_observer;
typedef struct baton_perf_note baton_perf_note;
typedef struct baton_perf_config baton_perf_config;
typedef struct baton_perf_summary baton_perf_summary;
typedef struct baton_trace_config baton_trace_config;
typedef struct baton_postgres_config baton_postgres_config;
typedef struct baton_profile_config baton_profile_config;
typedef struct baton_profile_news baton_profile_news;
typedef struct baton_profile_status baton_profile_status;
typedef struct baton_view_reason baton_view_reason;
typedef struct baton_relay_load_config baton_relay_load_config;
typedef struct baton_relay_load_report baton_relay_load_report;
typedef struct baton_replay_label baton_replay_label;
typedef struct baton_replay_status baton_replay_status;
typedef struct baton_moment baton_moment;
typedef struct baton_conditions baton_conditions;
typedef struct baton_sim_config baton_sim_config;
typedef struct baton_capacity_trace baton_capacity_trace;
typedef struct baton_sim_counters baton_sim_counters;
typedef struct baton_stat_config baton_stat_config;
typedef struct baton_achievement_config baton_achievement_config;
typedef struct baton_unlock_config baton_unlock_config;
typedef struct baton_stats_platform baton_stats_platform;
typedef struct baton_status baton_status;
typedef struct baton_counters baton_counters;
typedef struct baton_progress baton_progress;
typedef struct baton_steam_config baton_steam_config;
typedef struct baton_steam_info baton_steam_info;
typedef struct baton_steam_news baton_steam_news;
typedef struct baton_steam_lobby_config baton_steam_lobby_config;
typedef struct baton_traffic_row baton_traffic_row;
typedef struct baton_traffic_status baton_traffic_status;
typedef uint32_t baton_type;
typedef uint32_t baton_field;
typedef uint32_t baton_input;
typedef uint64_t baton_entity;
typedef uint64_t baton_player;
typedef uint64_t baton_transfer;
typedef uint64_t baton_link;
typedef uint64_t baton_member;
typedef uint32_t baton_machine;
typedef enum baton_result {
    BATON_OK = 0,
    BATON_PENDING = 1,
    BATON_ERROR_ARGUMENT = 2,
    BATON_ERROR_STATE = 3,
    BATON_ERROR_MEMORY = 4,
    BATON_ERROR_LIMIT = 5,
    BATON_ERROR_RANGE = 6,
    BATON_ERROR_NOT_FOUND = 7,
    BATON_ERROR_STALE = 8,
    BATON_ERROR_DENIED = 9,
    BATON_ERROR_HIDDEN = 10,
    BATON_ERROR_SCHEMA = 11,
    BATON_ERROR_DATA = 12,
    BATON_ERROR_SYSTEM = 13,
    BATON_ERROR_UNAVAILABLE = 14,
    BATON_ERROR_TOO_NEW = 15,
} baton_result;
typedef enum baton_log_level {
    BATON_LOG_DEBUG = 1,
    BATON_LOG_INFO = 2,
    BATON_LOG_WARNING = 3,
    BATON_LOG_ERROR = 4,
} baton_log_level;
typedef enum baton_family {
    BATON_FAMILY_NONE = 0,
    BATON_FAMILY_IPV4 = 4,
    BATON_FAMILY_IPV6 = 6,
    BATON_FAMILY_STEAM = 8,
} baton_family;
typedef enum baton_kind {
    BATON_KIND_NONE = 0,
    BATON_KIND_BOOL = 1,
    BATON_KIND_INT = 2,
    BATON_KIND_FLOAT = 3,
    BATON_KIND_VEC2 = 4,
    BATON_KIND_VEC3 = 5,
    BATON_KIND_ANGLE = 6,
    BATON_KIND_QUAT = 7,
    BATON_KIND_ENUM = 8,
    BATON_KIND_STRING = 9,
    BATON_KIND_BYTES = 10,
    BATON_KIND_ENTITY = 11,
    BATON_KIND_PLAYER = 12,
    BATON_KIND_LIST = 13,
    BATON_KIND_MAP = 14,
} baton_kind;
typedef enum baton_audience {
    BATON_AUDIENCE_EVERYONE = 0,
    BATON_AUDIENCE_OWNER = 1,
    BATON_AUDIENCE_GROUP = 2,
    BATON_AUDIENCE_HOST = 3,
} baton_audience;
typedef enum baton_writer {
    BATON_WRITER_HOST = 0,
    BATON_WRITER_OWNER = 1,
} baton_writer;
typedef enum baton_lifetime {
    BATON_LIFETIME_DEFAULT = 0,
    BATON_LIFETIME_SCENE = 1,
    BATON_LIFETIME_RUN = 2,
    BATON_LIFETIME_SESSION = 3,
    BATON_LIFETIME_PERMANENT = 4,
} baton_lifetime;
typedef enum baton_on_leave {
    BATON_ON_LEAVE_DESPAWN = 0,
    BATON_ON_LEAVE_KEEP = 1,
    BATON_ON_LEAVE_FREE = 2,
} baton_on_leave;
typedef enum baton_mode {
    BATON_MODE_AUTHORITY = 0,
    BATON_MODE_PREDICTED = 1,
    BATON_MODE_ROLLBACK = 2,
} baton_mode;
typedef enum baton_member_kind {
    BATON_MEMBER_PLAYER = 0,
    BATON_MEMBER_GUEST = 1,
    BATON_MEMBER_SERVER = 2,
} baton_member_kind;
typedef enum baton_heir_policy {
    BATON_HEIRS_DEFAULT = 0,
    BATON_HEIRS_ANY_PLAYER = 1,
    BATON_HEIRS_CHOSEN = 2,
} baton_heir_policy;
typedef enum baton_store_access {
    BATON_STORE_READ = 1,
    BATON_STORE_WRITE = 2,
    BATON_STORE_CREATE = 3,
    BATON_STORE_SEIZE = 4,
} baton_store_access;
typedef enum baton_copy_relation {
    BATON_COPY_SAME = 1,
    BATON_COPY_OLDER = 2,
    BATON_COPY_NEWER = 3,
    BATON_COPY_DIVERGED = 4,
    BATON_COPY_UNRELATED = 5,
    BATON_COPY_UNREADABLE = 6,
} baton_copy_relation;
typedef enum baton_format {
    BATON_FORMAT_DOUBLE = 0,
    BATON_FORMAT_FLOAT = 1,
} baton_format;
typedef enum baton_edit_kind {
    BATON_EDIT_WELD = 1,
    BATON_EDIT_HINGE = 2,
    BATON_EDIT_CUT = 3,
    BATON_EDIT_DETACH = 4,
    BATON_EDIT_REMOVE = 5,
    BATON_EDIT_CARRY = 6,
    BATON_EDIT_ANCHOR = 7,
    BATON_EDIT_UNANCHOR = 8,
} baton_edit_kind;
typedef enum baton_pin {
    BATON_PIN_NONE = 0,
    BATON_PIN_SHOWN = 1,
    BATON_PIN_WITHHELD = 2,
} baton_pin;
typedef enum baton_lobby_state {
    BATON_LOBBY_NONE = 0,
    BATON_LOBBY_CONNECTING = 1,
    BATON_LOBBY_STARTING = 2,
    BATON_LOBBY_OPEN = 3,
    BATON_LOBBY_REFUSED = 4,
} baton_lobby_state;
typedef enum baton_route {
    BATON_ROUTE_NONE = 0,
    BATON_ROUTE_DIRECT = 1,
    BATON_ROUTE_RELAYED = 2,
} baton_route;
typedef enum baton_browser_state {
    BATON_BROWSER_SEARCHING = 0,
    BATON_BROWSER_READY = 1,
    BATON_BROWSER_FAILED = 2,
} baton_browser_state;
typedef enum baton_build {
    BATON_BUILD_UNKNOWN = 0,
    BATON_BUILD_COMPATIBLE = 1,
    BATON_BUILD_INCOMPATIBLE = 2,
} baton_build;
typedef enum baton_event_kind {
    BATON_EVENT_CREATED = 1,
    BATON_EVENT_JOINED = 2,
    BATON_EVENT_REFUSED = 3,
    BATON_EVENT_KICKED = 4,
    BATON_EVENT_ENDED = 5,
    BATON_EVENT_LEFT = 6,
    BATON_EVENT_PLAYER_JOINED = 7,
    BATON_EVENT_PLAYER_LEFT = 8,
    BATON_EVENT_SPAWNED = 9,
    BATON_EVENT_DESPAWNED = 10,
    BATON_EVENT_TICK = 11,
    BATON_EVENT_REQUEST = 12,
    BATON_EVENT_REPLY = 13,
    BATON_EVENT_MESSAGE = 14,
    BATON_EVENT_HOLD = 15,
    BATON_EVENT_RESUME = 16,
    BATON_EVENT_HOST_CHANGED = 17,
    BATON_EVENT_ADRIFT = 18,
    BATON_EVENT_SETTLED = 19,
    BATON_EVENT_YIELDED = 20,
    BATON_EVENT_RUN = 21,
    BATON_EVENT_SCENE = 22,
    BATON_EVENT_CLEARING = 23,
    BATON_EVENT_TIMER = 24,
    BATON_EVENT_ARRIVED = 25,
    BATON_EVENT_REGROUPED = 26,
    BATON_EVENT_OTHER_LINEAGE = 27,
    BATON_EVENT_TRANSFER_OFFERED = 28,
    BATON_EVENT_TRANSFER_PROGRESS = 29,
    BATON_EVENT_TRANSFER_ENDED = 30,
    BATON_EVENT_LOBBY = 31,
    BATON_EVENT_KNOCK = 32,
    BATON_EVENT_LOADED = 33,
    BATON_EVENT_SAVED = 34,
    BATON_EVENT_PLAYER_SAVED = 35,
    BATON_EVENT_SAVE_FAILED = 36,
    BATON_EVENT_OTHER_COPY = 37,
    BATON_EVENT_TALLY = 38,
    BATON_EVENT_INPUT = 39,
    BATON_EVENT_STEP = 40,
    BATON_EVENT_MATCH_STARTED = 41,
    BATON_EVENT_MATCH_ENDED = 42,
    BATON_EVENT_STALLED = 43,
    BATON_EVENT_UNSTALLED = 44,
    BATON_EVENT_DESYNC = 45,
    BATON_EVENT_AUDIT = 46,
    BATON_EVENT_REPLAY_ENDED = 47,
    BATON_EVENT_ISLAND_GONE = 48,
    BATON_EVENT_ISLAND = 49,
    BATON_EVENT_HINGE = 50,
} baton_event_kind;
typedef enum baton_outcome {
    BATON_OUTCOME_NONE = 0,
    BATON_OUTCOME_CONFIRMED = 1,
    BATON_OUTCOME_PROVISIONAL = 2,
    BATON_OUTCOME_FAILED = 3,
    BATON_OUTCOME_UNKNOWN = 4,
} baton_outcome;
typedef enum baton_transfer_state {
    BATON_TRANSFER_OFFERED = 1,
    BATON_TRANSFER_MOVING = 2,
    BATON_TRANSFER_DONE = 3,
    BATON_TRANSFER_REFUSED = 4,
    BATON_TRANSFER_CANCELLED = 5,
    BATON_TRANSFER_LOST = 6,
} baton_transfer_state;
typedef enum baton_close_code {
    BATON_CLOSE_TIMED_OUT = 1,
    BATON_CLOSE_VIOLATION = 2,
    BATON_CLOSE_WRONG_KEY = 3,
    BATON_CLOSE_TURNED_AWAY = 4,
    BATON_CLOSE_NO_ADDRESS = 5,
    BATON_CLOSE_FIRST_OWN = 16,
} baton_close_code;
typedef enum baton_link_event_kind {
    BATON_LINK_OPENED = 1,
    BATON_LINK_MESSAGE = 2,
    BATON_LINK_CLOSED = 3,
    BATON_LINK_TRANSFER_OFFERED = 4,
    BATON_LINK_TRANSFER_PROGRESS = 5,
    BATON_LINK_TRANSFER_ENDED = 6,
} baton_link_event_kind;
typedef enum baton_log_kind {
    BATON_LOG_KIND_TEXT = 0,
    BATON_LOG_KIND_INTEGER = 1,
    BATON_LOG_KIND_NUMBER = 2,
    BATON_LOG_KIND_BOOLEAN = 3,
    BATON_LOG_KIND_PLAYER = 4,
} baton_log_kind;
typedef enum baton_work {
    BATON_WORK_RECEIVE = 1,
    BATON_WORK_SEND = 2,
    BATON_WORK_WAIT = 3,
    BATON_WORK_END_TICK = 4,
    BATON_WORK_SAVE = 5,
    BATON_WORK_VIEWS = 6,
    BATON_WORK_FLUSH = 7,
} baton_work;
typedef enum baton_merge {
    BATON_MERGE_LATER = 0,
    BATON_MERGE_LARGER = 1,
    BATON_MERGE_SUM = 2,
    BATON_MERGE_UNION = 3,
} baton_merge;
typedef enum baton_profile_news_kind {
    BATON_PROFILE_ACHIEVED = 1,
    BATON_PROFILE_UNLOCKED = 2,
    BATON_PROFILE_UNREAD = 3,
    BATON_PROFILE_CONFLICT = 4,
    BATON_PROFILE_QUARANTINED = 5,
    BATON_PROFILE_FROZEN = 6,
    BATON_PROFILE_SAVE_FAILED = 7,
    BATON_PROFILE_UPLOAD_FAILED = 8,
    BATON_PROFILE_NO_CLOUD = 9,
} baton_profile_news_kind;
typedef enum baton_view_state {
    BATON_VIEW_WITHHELD = 0,
    BATON_VIEW_CURRENT = 1,
    BATON_VIEW_SENT = 2,
    BATON_VIEW_WAITS_FOR_SEND = 3,
    BATON_VIEW_WAITS_FOR_RATE = 4,
    BATON_VIEW_WAITS_FOR_BUDGET = 5,
} baton_view_state;
typedef enum baton_view_rule {
    BATON_VIEW_RULE_EVERYONE = 1,
    BATON_VIEW_RULE_ALWAYS = 2,
    BATON_VIEW_RULE_OWNER = 3,
    BATON_VIEW_RULE_PIN = 4,
    BATON_VIEW_RULE_GROUP = 5,
    BATON_VIEW_RULE_DISTANCE = 6,
    BATON_VIEW_RULE_SIGHT = 7,
    BATON_VIEW_RULE_LEVEL = 8,
    BATON_VIEW_RULE_MATCH = 9,
    BATON_VIEW_RULE_HOST = 10,
} baton_view_rule;
typedef enum baton_nat {
    BATON_NAT_NONE = 0,
    BATON_NAT_ORDINARY = 1,
    BATON_NAT_RANDOM = 2,
} baton_nat;
typedef enum baton_phase {
    BATON_PHASE_OFFLINE = 1,
    BATON_PHASE_JOINING = 2,
    BATON_PHASE_PLAYING = 3,
    BATON_PHASE_HOLDING = 4,
    BATON_PHASE_LEAVING = 5,
    BATON_PHASE_OVER = 6,
} baton_phase;
typedef enum baton_steam_owner {
    BATON_STEAM_OWNER_BATON = 0,
    BATON_STEAM_OWNER_RUN_CALLBACKS = 1,
    BATON_STEAM_OWNER_MANUAL_DISPATCH = 2,
} baton_steam_owner;
typedef enum baton_steam_news_kind {
    BATON_STEAM_JOIN_REQUESTED = 1,
    BATON_STEAM_LOBBY_OPEN = 2,
    BATON_STEAM_LOBBY_LOST = 3,
    BATON_STEAM_LOGGED_OFF = 4,
    BATON_STEAM_LOGGED_ON = 5,
    BATON_STEAM_PEER_FAILED = 6,
    BATON_STEAM_STATS_FAILED = 7,
} baton_steam_news_kind;
typedef enum baton_steam_visibility {
    BATON_STEAM_FRIENDS = 0,
    BATON_STEAM_PRIVATE = 1,
    BATON_STEAM_PUBLIC = 2,
    BATON_STEAM_NO_LOBBY = 3,
} baton_steam_visibility;
typedef enum baton_traffic_kind {
    BATON_TRAFFIC_FIELD = 1,
    BATON_TRAFFIC_ENTITIES = 2,
    BATON_TRAFFIC_FRAMES = 3,
    BATON_TRAFFIC_BOOKS = 4,
    BATON_TRAFFIC_REQUEST = 5,
    BATON_TRAFFIC_REPLY = 6,
    BATON_TRAFFIC_MESSAGE = 7,
    BATON_TRAFFIC_INPUT = 8,
    BATON_TRAFFIC_MATCH = 9,
    BATON_TRAFFIC_TRANSFERS = 10,
    BATON_TRAFFIC_JOINING = 11,
    BATON_TRAFFIC_SUCCESSION = 12,
    BATON_TRAFFIC_BEATS = 13,
    BATON_TRAFFIC_ACKS = 14,
    BATON_TRAFFIC_LOBBY = 15,
    BATON_TRAFFIC_PACKETS = 16,
    BATON_TRAFFIC_FRAMING = 17,
    BATON_TRAFFIC_RESENDS = 18,
    BATON_TRAFFIC_HANDSHAKES = 19,
    BATON_TRAFFIC_PROBES = 20,
    BATON_TRAFFIC_RELAYING = 21,
    BATON_TRAFFIC_PULSES = 22,
    BATON_TRAFFIC_DISCOVERY = 23,
    BATON_TRAFFIC_UNTRACED = 24,
} baton_traffic_kind;
typedef enum baton_traffic_stream {
    BATON_TRAFFIC_STREAM_NONE = 0,
    BATON_TRAFFIC_STREAM_VIEW = 1,
    BATON_TRAFFIC_STREAM_MIRROR = 2,
    BATON_TRAFFIC_STREAM_OWNER = 3,
} baton_traffic_stream;
typedef void (*baton_pulse_sender)(void *context, const baton_datagram *datagrams, size_t count);
typedef baton_result (*baton_record_visitor)(void *context, const baton_store_record *record);
typedef baton_result (*baton_name_visitor)(void *context, const char *name);
typedef baton_result (*baton_cloud_visitor)(void *context, const baton_cloud_file *file);
typedef bool (*baton_sight_hook)(void *context, const baton_sight_line *line);
typedef void (*baton_parallel_for)(void *context, size_t count, void (*job)(void *jobs, size_t i), void *jobs);
typedef bool (*baton_sim_tap)(void *context, baton_machine from, baton_machine to, const baton_datagram *datagram);
struct baton_allocator {
    void *context;
    void *(*resize)(void *context, void *block, size_t bytes);
};
struct baton_logger {
    void *context;
    void (*write)(void *context, baton_log_level level, const char *tag, const char *line);
};
struct baton_address {
    uint16_t family;
    uint16_t port;
    uint32_t scope;
    uint8_t bytes[16];
};
struct baton_datagram {
    baton_address peer;
    baton_address local;
    uint32_t length;
    uint8_t data[1200];
};
struct baton_pulse {
    size_t size;
    uint32_t (*write)(const uint8_t *secret, uint64_t beat, uint8_t *data);
    baton_address peer;
    baton_address local;
    uint8_t secret[64];
};
struct baton_absence {
    size_t size;
    uint64_t silent_us;
    uint64_t covered_us;
    uint64_t pulses_sent;
    uint64_t pulse_bytes_sent;
};
struct baton_driver {
    size_t size;
    void *context;
    uint64_t (*now_us)(void *context);
    void (*random)(void *context, void *bytes, size_t length);
    size_t (*receive)(void *context, baton_datagram *datagrams, size_t capacity);
    void (*send)(void *context, const baton_datagram *datagrams, size_t count);
    void (*wait)(void *context, uint64_t until_us);
    baton_result (*resolve)(void *context, const char *text, baton_address *addresses, size_t capacity, size_t *count);
    void (*address)(void *context, baton_address *address);
    void (*close)(void *context);
    baton_result (*set_pulse)(void *context, uint64_t id, const baton_pulse *pulse);
    void (*allow_absence)(void *context, uint64_t interval_us, uint64_t limit_us, double loss);
    void (*check_in)(void *context, baton_absence *absence);
};
struct baton_value {
    baton_kind kind;
    uint32_t length;
    union { int64_t integer; double numbers[4]; uint64_t id; const void *data; } as;
};
struct baton_type_config {
    size_t size;
    const char *name;
    baton_lifetime lifetime;
    baton_on_leave on_leave;
    uint32_t always_relevant;
    baton_audience audience;
    double range;
    double priority;
    uint32_t send_rate_hz;
    baton_mode mode;
};
struct baton_field_config {
    size_t size;
    const char *name;
    baton_kind kind;
    baton_audience audience;
    baton_writer writer;
    baton_lifetime lifetime;
    int64_t int_min;
    int64_t int_max;
    double min;
    double max;
    double precision;
    uint32_t bits;
    uint32_t position;
    uint32_t max_bytes;
    uint32_t capacity;
    baton_kind of;
    baton_kind key;
    const char *const *enum_names;
    size_t enum_count;
    const baton_value *default_value;
    uint32_t rotation;
    uint32_t group;
    uint32_t parent;
    uint32_t attachment;
    uint32_t teleport;
    uint32_t controller;
};
struct baton_world_config {
    size_t size;
    const baton_schema *schema;
    const baton_allocator *allocator;
    const baton_logger *logger;
    uint32_t max_entities;
    uint32_t reserved;
};
struct baton_session_config {
    size_t size;
    const baton_schema *schema;
    baton_transport *transport;
    const baton_allocator *allocator;
    const baton_logger *logger;
    const uint8_t *secret;
    const uint8_t *standby_secret;
    const char *name;
    const char *scene;
    const char *claim;
    const char *password;
    const baton_door_config *door;
    const baton_lobby_config *lobby;
    baton_store *store;
    baton_member_kind kind;
    uint32_t tick_rate_hz;
    uint32_t send_rate_hz;
    uint32_t max_players;
    uint32_t max_seats;
    uint32_t max_entities;
    uint32_t heirs;
    uint32_t max_request_bytes;
    uint32_t max_message_bytes;
    uint32_t max_requests_per_s;
    uint32_t hold_ms;
    uint32_t takeover_ms;
    uint32_t adrift_ms;
    uint32_t settle_ms;
    uint32_t timeout_ms;
    uint32_t regroup_ms;
    uint32_t gates_ms;
    uint32_t load_ms;
    baton_heir_policy heir_policy;
    uint32_t budget_bytes_per_s;
    uint32_t max_transfer_bytes;
    uint32_t reserved;
    double interest_radius;
};
struct baton_store_record {
    uint64_t id;
    const void *data;
    size_t length;
};
struct baton_store_batch {
    const baton_store_record *records;
    size_t count;
    uint64_t fence;
    uint32_t replace;
    uint32_t reserved;
    uint64_t more_reserved[2];
};
struct baton_store_provider {
    size_t size;
    void *context;
    uint32_t shared;
    uint32_t reserved;
    baton_result (*open)(void *context, const char *name, baton_store_access access, uint64_t fence, void **world);
    void (*close)(void *world);
    baton_result (*read)(void *world, uint64_t first, uint64_t last, baton_record_visitor visit, void *visit_context);
    baton_result (*write)(void *world, const baton_store_batch *batch);
    baton_result (*copy)(void *world, const char *name);
    baton_result (*remove)(void *context, const char *name);
    baton_result (*rename)(void *context, const char *name, const char *new_name);
    baton_result (*list)(void *context, baton_name_visitor visit, void *visit_context);
    void (*destroy)(void *context);
};
struct baton_migration {
    uint32_t version;
    uint32_t reserved;
    const char *path;
    const char *rename;
    baton_result (*convert)(void *context, baton_value *value);
    void *context;
    uint64_t more_reserved[2];
};
struct baton_store_config {
    size_t size;
    const baton_store_provider *provider;
    const char *world;
    const baton_allocator *allocator;
    const baton_migration *migrations;
    size_t migration_count;
    uint32_t version;
    uint32_t interval_ms;
    uint32_t patience_ms;
    uint32_t must_exist;
    uint32_t no_thread;
    uint32_t reserved;
};
struct baton_store_status {
    size_t size;
    const char *world;
    const char *copy;
    const char *failure;
    uint64_t age_us;
    uint64_t saved_tick;
    uint64_t writes;
    uint64_t records_written;
    uint64_t kept_records;
    uint32_t saving;
    uint32_t loaded_version;
};
struct baton_world_stamp {
    size_t size;
    uint64_t world_id;
    uint64_t lineage;
    uint64_t epoch;
    uint64_t tick;
    uint64_t revision;
    uint64_t records;
    uint64_t clock_us;
    uint64_t saved_unix_s;
    uint32_t version;
    uint32_t reserved;
};
struct baton_archive_head {
    size_t size;
    uint64_t clock_us;
    uint32_t version;
    uint32_t reserved;
    const void *history;
    size_t history_length;
};
struct baton_archived_field {
    const char *name;
    baton_kind container;
    uint32_t member_count;
    const char *const *members;
    const baton_value *values;
    size_t value_count;
    uint64_t reserved[2];
};
struct baton_archived_record {
    size_t size;
    baton_entity id;
    baton_player owner;
    uint64_t revision;
    const char *type;
    const char *level;
    const char *key;
    uint32_t tombstone;
    uint32_t reserved;
    const baton_archived_field *fields;
    size_t field_count;
};
struct baton_vec2 {
    double x;
    double y;
};
struct baton_vec3 {
    double x;
    double y;
    double z;
};
struct baton_quat {
    double x;
    double y;
    double z;
    double w;
};
struct baton_column {
    baton_field field;
    baton_format format;
    void *data;
    size_t stride_bytes;
};
struct baton_pose {
    baton_vec3 position;
    baton_quat rotation;
};
struct baton_part_config {
    size_t size;
    const char *name;
    double mass;
    baton_vec3 inertia;
    const baton_pose *sockets;
    size_t socket_count;
};
struct baton_edit {
    baton_edit_kind kind;
    uint32_t socket_a;
    uint32_t socket_b;
    uint32_t placed;
    baton_entity a;
    baton_entity b;
    baton_pose place;
    baton_vec3 pivot;
    baton_vec3 axis;
    uint64_t reserved[4];
};
struct baton_assembly_config {
    size_t size;
    void *context;
    const char *(*allow)(void *context, baton_player player, const baton_edit *edit);
};
struct baton_part_info {
    size_t size;
    const char *kind;
    uint32_t kind_index;
    uint32_t anchored;
    baton_entity root;
    baton_entity carrier;
    baton_pose offset;
    double mass;
};
struct baton_island_info {
    size_t size;
    baton_entity root;
    baton_entity assembly;
    baton_entity carrier;
    uint32_t part_count;
    uint32_t anchored;
    double mass;
    baton_vec3 centre;
    double inertia[9];
};
struct baton_joint_end {
    baton_entity part;
    baton_entity root;
    baton_vec3 pivot;
    baton_vec3 axis;
    uint32_t socket;
    uint32_t reserved;
};
struct baton_joint_info {
    size_t size;
    baton_edit_kind kind;
    uint32_t reserved;
    baton_joint_end a;
    baton_joint_end b;
};
struct baton_motion {
    baton_entity part;
    baton_pose pose;
    baton_vec3 velocity;
    baton_vec3 spin;
};
struct baton_part_count {
    char kind[64];
    uint64_t count;
};
struct baton_cloud_file {
    const char *name;
    const char *version;
    const void *data;
    size_t length;
    uint64_t reserved[2];
};
struct baton_cloud_provider {
    size_t size;
    void *context;
    baton_result (*read)(void *context, const char *name, baton_cloud_visitor visit, void *visit_context);
    baton_result (*write)(void *context, const baton_cloud_file *file);
    baton_result (*remove)(void *context, const char *name, const char *version);
    void (*destroy)(void *context);
};
struct baton_http_cloud_config {
    size_t size;
    const char *url;
    const char *token;
    uint32_t timeout_ms;
    uint32_t reserved;
};
struct baton_field_size {
    size_t size;
    uint64_t bytes;
    uint64_t max_bytes;
    uint64_t length;
    uint64_t capacity;
};
struct baton_lobby_config {
    size_t size;
    const char *relay;
    const char *region;
    const char *game_key;
    uint32_t relay_only;
    uint32_t reserved;
};
struct baton_udp_config {
    size_t size;
    const baton_allocator *allocator;
    const char *bind;
    uint32_t port;
    uint32_t buffer_bytes;
};
struct baton_udp_info {
    size_t size;
    int64_t sockets[2];
    uint32_t socket_count;
    uint32_t receive_buffer_bytes;
    uint32_t send_buffer_bytes;
    uint32_t reserved;
    uint64_t failed_sends;
};
struct baton_announcement {
    size_t size;
    const char *name;
    uint32_t lan;
    uint32_t relay;
};
struct baton_browser_config {
    size_t size;
    baton_transport *transport;
    const baton_allocator *allocator;
    const baton_schema *schema;
    const baton_lobby_config *lobby;
    uint32_t lan;
    uint32_t reserved;
};
struct baton_listing {
    size_t size;
    uint32_t players;
    uint32_t max_players;
    uint32_t ping_us;
    baton_build build;
    uint32_t needs_password;
    uint32_t on_lan;
    char name[72];
    char address[432];
};
struct baton_claim {
    size_t size;
    const char *key;
    const char *audience;
    const char *id;
    const char *name;
    const char *tier;
    uint64_t expires_unix_s;
};
struct baton_player_info {
    size_t size;
    char name[64];
    char identity[72];
    uint32_t present;
    baton_member_kind kind;
    char key[72];
    char identity_name[64];
    char tier[32];
    uint32_t verified;
    uint32_t reserved;
};
struct baton_door_config {
    size_t size;
    const char *const *issuers;
    size_t issuer_count;
    const char *const *audiences;
    size_t audience_count;
    uint64_t unix_time_s;
    const char *const *allow;
    size_t allow_count;
    const char *const *deny;
    size_t deny_count;
    uint32_t require_identity;
    uint32_t ask_game;
};
struct baton_ban_info {
    size_t size;
    char id[72];
    char name[64];
    char reason[256];
};
struct baton_timeline {
    size_t size;
    double host_tick;
    double drawn_tick;
};
struct baton_event {
    baton_event_kind kind;
    baton_outcome outcome;
    baton_type type;
    uint32_t length;
    baton_player player;
    baton_entity entity;
    uint64_t request;
    uint64_t number;
    const char *text;
    const void *data;
    uint64_t reserved[8];
};
struct baton_impairment {
    size_t size;
    uint32_t delay_us;
    uint32_t jitter_us;
    double loss;
};
struct baton_impair_config {
    size_t size;
    baton_transport *inner;
    const baton_impairment *impairment;
    const baton_allocator *allocator;
    uint64_t seed;
    uint32_t queue_bytes;
    uint32_t reserved;
};
struct baton_relay_config {
    size_t size;
    baton_transport *transport;
    const baton_allocator *allocator;
    const baton_logger *logger;
    const uint8_t *secret;
    const char *region;
    uint32_t max_lobbies;
    uint32_t max_members;
    uint32_t lobbies_per_minute;
    uint32_t joins_per_minute;
    uint32_t pages_per_minute;
    uint32_t cap_bytes_per_s;
    uint32_t over_cap_ms;
    uint32_t empty_ms;
    uint32_t wake_ms;
    uint32_t relay_only;
};
struct baton_game_usage {
    size_t size;
    char name[40];
    uint64_t lobbies_opened;
    uint64_t joins;
    uint64_t refusals;
    uint64_t bytes_forwarded;
    uint32_t lobbies;
    uint32_t players;
    uint32_t max_lobbies;
    uint32_t max_players;
    uint32_t revoked;
    uint32_t reserved;
};
struct baton_inspector_config {
    size_t size;
    const char *address;
    const char *token;
    uint32_t metrics_only;
    uint32_t reserved;
};
struct baton_viewpoint {
    baton_entity entity;
    baton_vec3 position;
    uint64_t reserved[2];
};
struct baton_sight_line {
    size_t size;
    baton_player player;
    baton_entity viewpoint;
    baton_entity entity;
    baton_vec3 from;
    baton_vec3 to;
};
struct baton_view_report {
    size_t size;
    uint64_t relevant;
    uint64_t sent;
    uint64_t waiting;
    uint64_t withheld_by_distance;
    uint64_t withheld_by_sight;
    uint64_t withheld_by_pin;
    uint64_t withheld_by_group;
    uint64_t frame_bytes;
    uint64_t budget_bytes_per_s;
    uint64_t mirror_frame_bytes;
};
struct baton_authored {
    size_t size;
    const char *level;
    const char *key;
    baton_type type;
    uint32_t avatar;
};
struct baton_transfer_config {
    size_t size;
    uint64_t to;
    const char *name;
    const void *data;
    size_t length;
    uint32_t borrow;
    uint32_t reserved;
};
struct baton_transfer_info {
    size_t size;
    baton_transfer_state state;
    uint32_t incoming;
    uint64_t other_end;
    uint64_t total_bytes;
    uint64_t done_bytes;
    const char *name;
};
struct baton_endpoint_config {
    size_t size;
    baton_transport *transport;
    const baton_allocator *allocator;
    const baton_logger *logger;
    const uint8_t *secret;
    uint32_t listen;
    uint32_t max_links;
    uint32_t timeout_ms;
    uint32_t max_message_bytes;
    uint32_t max_queued_bytes;
    uint32_t max_transfer_bytes;
};
struct baton_link_event {
    baton_link link;
    uint32_t kind;
    uint32_t code;
    const char *reason;
    const uint8_t *data;
    size_t length;
    uint32_t reliable;
    uint32_t stream;
    baton_transfer transfer;
    uint64_t reserved[2];
};
struct baton_link_figures {
    size_t size;
    uint8_t peer_key[32];
    baton_address peer_address;
    uint64_t round_trip_us;
    uint64_t jitter_us;
    double loss;
    uint64_t sent_bytes_per_s;
    uint64_t received_bytes_per_s;
    uint64_t silence_us;
    uint64_t capacity_bytes_per_s;
    uint64_t queued_bytes;
};
struct baton_endpoint_counters {
    size_t size;
    uint64_t datagrams_sent;
    uint64_t datagrams_received;
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t header_bytes_sent;
    uint64_t dropped_malformed;
    uint64_t dropped_unknown;
    uint64_t dropped_replayed;
    uint64_t dropped_forged;
};
struct baton_logbook_config {
    size_t size;
    const char *path;
    const char *levels;
    const char *salt;
    const baton_logger *sink;
    const baton_allocator *allocator;
    baton_transport *clock;
    uint32_t max_file_bytes;
    uint32_t max_files;
    uint32_t personal;
    uint32_t playtest;
};
struct baton_log_field {
    const char *name;
    const char *text;
    int64_t integer;
    double number;
    baton_log_kind kind;
    uint32_t reserved;
};
struct baton_log_entry {
    size_t size;
    const char *tag;
    const char *event;
    const char *text;
    const baton_log_field *fields;
    size_t field_count;
    baton_log_level level;
    uint32_t reserved;
};
struct baton_play_config {
    size_t size;
    uint32_t input_delay;
    uint32_t no_audit;
    uint32_t rewind;
    uint32_t rewind_ms;
};
struct baton_step_info {
    size_t size;
    double seconds;
    uint64_t number;
    uint64_t seed;
    uint32_t again;
    uint32_t controller;
};
struct baton_prediction_status {
    size_t size;
    uint64_t ticks;
    uint64_t corrections;
    uint64_t rerun_ticks;
    uint64_t withdrawn;
    uint32_t ahead;
    uint32_t buffered;
    uint64_t starved;
    uint64_t dropped;
    uint32_t waited;
    uint32_t last_depth;
    uint32_t max_depth;
    uint32_t reserved;
};
struct baton_match_player {
    baton_player player;
    uint64_t input_tick;
    uint64_t confirmed_tick;
    uint64_t late_ticks;
    uint64_t guessed_ticks;
    uint64_t stalled_ticks;
    uint64_t reserved[2];
};
struct baton_match_status {
    size_t size;
    uint32_t running;
    uint32_t playing;
    uint32_t stalled;
    uint32_t input_delay;
    baton_player awaited;
    uint64_t tick;
    uint64_t confirmed_tick;
    uint64_t checked_tick;
    uint64_t rollbacks;
    uint64_t stalls;
    uint64_t desyncs;
    uint32_t last_depth;
    uint32_t max_depth;
    double mean_depth;
    double guessed_share;
    uint32_t player_count;
    uint32_t reserved;
    baton_match_player players[8];
    uint32_t agreed_checksum;
    uint32_t own_checksum;
    uint64_t own_checksum_tick;
};
struct baton_random {
    uint64_t state;
};
struct baton_member_info {
    size_t size;
    baton_player player;
    baton_member_kind kind;
    uint32_t is_self;
    uint32_t is_host;
    uint32_t heir_place;
    uint32_t is_voter;
    uint32_t link_count;
    char name[64];
    char key[72];
};
struct baton_member_link {
    size_t size;
    baton_route route;
    uint32_t dialled;
    uint32_t carries_play;
    uint32_t reserved;
};
struct baton_observer {
    size_t size;
    void *context;
    void (*event)(void *context, baton_session *session, const baton_event *event);
    void (*frame)(void *context, baton_session *session);
    void (*begin)(void *context, baton_work work);
    void (*end)(void *context, baton_work work);
    void (*closing)(void *context, baton_session *session);
};
struct baton_perf_note {
    const char *name;
    const char *value;
};
struct baton_perf_config {
    size_t size;
    const char *path;
    const baton_perf_note *notes;
    size_t note_count;
    const baton_logger *logger;
    const baton_allocator *allocator;
    baton_transport *clock;
    uint32_t max_file_bytes;
    uint32_t max_files;
    uint32_t own_frames;
    uint32_t reserved;
};
struct baton_perf_summary {
    size_t size;
    const char *scene;
    uint64_t frames;
    uint64_t mean_us;
    uint64_t median_us;
    uint64_t p99_us;
    uint64_t max_us;
    uint64_t hitches;
    uint64_t stalls;
};
struct baton_trace_config {
    size_t size;
    const char *path;
    const baton_logger *logger;
    const baton_allocator *allocator;
    baton_transport *clock;
    uint32_t max_file_bytes;
    uint32_t reserved;
};
struct baton_postgres_config {
    size_t size;
    const char *database;
    uint32_t timeout_ms;
    uint32_t reserved;
};
struct baton_profile_config {
    size_t size;
    const baton_schema *schema;
    const char *folder;
    const char *name;
    const baton_cloud_provider *cloud;
    const baton_allocator *allocator;
    const baton_logger *logger;
    uint32_t interval_ms;
    uint32_t cloud_interval_ms;
    uint32_t no_thread;
    uint32_t reserved;
};
struct baton_profile_news {
    baton_profile_news_kind kind;
    uint32_t reserved;
    const char *name;
    const char *text;
    uint64_t more_reserved[4];
};
struct baton_profile_status {
    size_t size;
    const char *failure;
    const char *cloud_failure;
    uint64_t writes;
    uint64_t uploads;
    uint32_t saved;
    uint32_t in_cloud;
    uint32_t uses_cloud;
    uint32_t frozen;
};
struct baton_view_reason {
    size_t size;
    baton_view_state state;
    baton_view_rule rule;
    baton_entity decider;
    double distance;
    double range;
    uint64_t since_tick;
    uint32_t arriving;
    uint32_t reserved;
    char sentence[384];
};
struct baton_relay_load_config {
    size_t size;
    const baton_allocator *allocator;
    baton_transport *const *transports;
    const char *relay;
    const char *game_key;
    uint32_t members;
    uint32_t lobbies;
};
struct baton_relay_load_report {
    size_t size;
    uint64_t sent;
    uint64_t received;
    uint64_t damaged;
    uint64_t total_delay_us;
    uint64_t longest_delay_us;
    uint32_t placed;
    uint32_t cap_bytes_per_s;
    char relay_key[65];
    char reserved[7];
};
struct baton_replay_label {
    size_t size;
    const char *build;
    const void *note;
    size_t note_length;
};
struct baton_replay_status {
    size_t size;
    uint64_t tick;
    uint64_t ticks;
    uint64_t checksums;
    uint64_t diverged_tick;
    uint64_t lost_bytes;
    uint32_t finished;
    uint32_t reserved;
};
struct baton_moment {
    size_t size;
    double tick;
    double clock_s;
    double age_s;
    uint32_t clamped;
    uint32_t reserved;
};
struct baton_conditions {
    size_t size;
    uint32_t delay_us;
    uint32_t jitter_us;
    double loss;
    double duplication;
    double reordering;
    uint32_t reordering_us;
    uint32_t bandwidth_bytes_per_s;
    uint32_t queue_bytes;
    uint32_t reserved;
};
struct baton_sim_config {
    size_t size;
    const baton_allocator *allocator;
    const baton_conditions *conditions;
    uint64_t seed;
    uint32_t socket_buffer_datagrams;
    uint32_t max_datagrams;
};
struct baton_capacity_trace {
    size_t size;
    const uint32_t *times_ms;
    size_t count;
    uint32_t start_ms;
    uint32_t queue_bytes;
};
struct baton_sim_counters {
    size_t size;
    uint64_t sent;
    uint64_t injected;
    uint64_t duplicated;
    uint64_t delivered;
    uint64_t in_flight;
    uint64_t dropped_by_tap;
    uint64_t dropped_by_loss;
    uint64_t dropped_by_cut;
    uint64_t dropped_queue_full;
    uint64_t dropped_buffer_full;
    uint64_t dropped_unreachable;
    uint64_t dropped_at_limit;
    uint64_t reordered;
    uint64_t bytes_sent;
    uint64_t bytes_delivered;
};
struct baton_stat_config {
    size_t size;
    const char *name;
    const char *const *events;
    size_t event_count;
    baton_lifetime lifetime;
    uint32_t largest;
};
struct baton_achievement_config {
    size_t size;
    const char *name;
    const char *stat;
    int64_t threshold;
};
struct baton_unlock_config {
    size_t size;
    const char *name;
    const char *achievement;
    const char *tag;
    const char *stat;
    int64_t threshold;
};
struct baton_stats_platform {
    size_t size;
    void *context;
    baton_result (*get_stat)(void *context, const char *name, int64_t *value);
    baton_result (*set_stat)(void *context, const char *name, int64_t value);
    baton_result (*achieve)(void *context, const char *name);
    baton_result (*store)(void *context);
};
struct baton_status {
    size_t size;
    baton_phase phase;
    uint32_t adrift;
    uint64_t session_id;
    uint64_t lineage;
    uint64_t epoch;
    uint64_t term;
    uint64_t run;
    baton_player host;
    baton_player heirs[2];
    uint64_t state_tick;
    uint64_t state_time_us;
    uint64_t confirmed_tick;
    uint32_t voters;
    uint32_t tick_rate_hz;
    uint32_t send_rate_hz;
    uint32_t round_trip_us;
    uint32_t heir_count;
    uint32_t is_heir;
    uint32_t witnessed;
    uint32_t awaited;
};
struct baton_counters {
    size_t size;
    uint64_t datagrams_sent;
    uint64_t datagrams_received;
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t header_bytes_sent;
    uint64_t dropped_malformed;
    uint64_t dropped_unknown;
    uint64_t dropped_replayed;
    uint64_t dropped_forged;
    uint64_t bad_messages;
    uint64_t state_bytes_received;
    uint64_t entities_received;
    uint64_t entity_updates_received;
    uint64_t requests_sent;
    uint64_t requests_run;
};
struct baton_progress {
    size_t size;
    double fraction;
    uint64_t bytes_received;
    uint64_t entities_received;
    uint64_t entities_waiting;
};
struct baton_steam_config {
    size_t size;
    const char *library;
    const baton_allocator *allocator;
    const baton_logger *logger;
    const char *const *arguments;
    size_t argument_count;
    baton_transport *clock;
    baton_steam_owner owner;
    uint32_t channel;
};
struct baton_steam_info {
    size_t size;
    uint64_t user;
    uint64_t lobby;
    uint64_t lobby_owner;
    uint64_t failed_sends;
    uint32_t app;
    uint32_t logged_on;
    char name[64];
    char identity[64];
    char address[64];
};
struct baton_steam_news {
    baton_steam_news_kind kind;
    uint32_t reserved;
    uint64_t user;
    const char *text;
    uint64_t more_reserved[4];
};
struct baton_steam_lobby_config {
    size_t size;
    baton_steam_visibility visibility;
    uint32_t max_members;
};
struct baton_traffic_row {
    size_t size;
    baton_traffic_kind kind;
    baton_traffic_stream stream;
    baton_type type;
    baton_field field;
    double sent_bytes;
    uint64_t sent_count;
    double received_bytes;
    uint64_t received_count;
    char name[128];
};
struct baton_traffic_status {
    size_t size;
    uint32_t on;
    uint32_t row_count;
    uint64_t bytes_sent;
    uint64_t profiled_us;
};
const char *baton_version(void);
const char *baton_error_text(void);
baton_result baton_fail(baton_result result, const char *text);
const char *baton_address_format(const baton_address *address, char *text, size_t capacity);
bool baton_address_is_loopback(const baton_address *address);
baton_result baton_transport_open(const baton_driver *driver, const baton_allocator *allocator, baton_transport **transport);
baton_result baton_transport_open_pulsing(const baton_driver *driver, baton_pulse_sender send_pulses, const baton_allocator *allocator, baton_transport **transport);
void baton_transport_close(baton_transport *transport);
uint64_t baton_transport_now_us(baton_transport *transport);
void baton_transport_random(baton_transport *transport, void *bytes, size_t length);
size_t baton_transport_receive(baton_transport *transport, baton_datagram *datagrams, size_t capacity);
void baton_transport_send(baton_transport *transport, const baton_datagram *datagrams, size_t count);
void baton_transport_wait(baton_transport *transport, uint64_t until_us);
baton_result baton_transport_resolve(baton_transport *transport, const char *text, baton_address *addresses, size_t capacity, size_t *count);
void baton_transport_address(baton_transport *transport, baton_address *address);
baton_result baton_transport_set_pulse(baton_transport *transport, uint64_t id, const baton_pulse *pulse);
void baton_transport_allow_absence(baton_transport *transport, uint64_t interval_us, uint64_t limit_us, double loss);
baton_result baton_transport_check_in(baton_transport *transport, baton_absence *absence);
baton_result baton_schema_create(const baton_allocator *allocator, baton_schema **schema);
void baton_schema_destroy(baton_schema *schema);
baton_result baton_schema_add_type(baton_schema *schema, const baton_type_config *config, baton_type *type);
baton_result baton_schema_add_field(baton_schema *schema, baton_type type, const baton_field_config *config, baton_field *field);
baton_result baton_schema_add_member(baton_schema *schema, baton_field container, const baton_field_config *config, uint32_t *member);
baton_result baton_schema_set_default_elements(baton_schema *schema, baton_field container, size_t length, const baton_value *keys, const baton_value *values, size_t count);
baton_result baton_schema_add_input(baton_schema *schema, const baton_field_config *config, baton_input *input);
uint32_t baton_schema_type_count(const baton_schema *schema);
uint32_t baton_schema_field_count(const baton_schema *schema, baton_type type);
uint32_t baton_schema_member_count(const baton_schema *schema, baton_field container);
baton_field baton_schema_field_at(const baton_schema *schema, baton_type type, uint32_t index);
baton_result baton_schema_find_type(const baton_schema *schema, const char *name, baton_type *type);
baton_result baton_schema_find_field(const baton_schema *schema, baton_type type, const char *name, baton_field *field);
baton_result baton_schema_describe_type(const baton_schema *schema, baton_type type, baton_type_config *description);
baton_result baton_schema_describe_field(const baton_schema *schema, baton_field field, baton_field_config *description);
baton_result baton_schema_describe_member(const baton_schema *schema, baton_field container, uint32_t member, baton_field_config *description);
uint32_t baton_schema_input_count(const baton_schema *schema);
baton_result baton_schema_describe_input(const baton_schema *schema, baton_input input, baton_field_config *description);
uint64_t baton_schema_worst_bytes(const baton_schema *schema, baton_field field);
const char *baton_kind_name(baton_kind kind);
const char *baton_audience_name(baton_audience audience);
const char *baton_writer_name(baton_writer writer);
const char *baton_lifetime_name(baton_lifetime lifetime);
const char *baton_mode_name(baton_mode mode);
baton_result baton_lifetime_parse(const char *text, baton_lifetime *lifetime);
baton_result baton_world_create(const baton_world_config *config, baton_world **world);
void baton_world_destroy(baton_world *world);
baton_result baton_spawn(baton_world *world, baton_type type, baton_player owner, baton_entity *entity);
baton_result baton_despawn(baton_world *world, baton_entity entity);
baton_result baton_set_owner(baton_world *world, baton_entity entity, baton_player owner);
bool baton_exists(const baton_world *world, baton_entity entity);
baton_type baton_type_of(const baton_world *world, baton_entity entity);
baton_player baton_owner_of(const baton_world *world, baton_entity entity);
size_t baton_count(const baton_world *world, baton_type type);
baton_entity baton_next(baton_world *world, baton_type type, baton_entity after);
size_t baton_list_entities(const baton_world *world, baton_type type, baton_entity *entities, size_t capacity);
baton_result baton_begin_writes(baton_world *world);
baton_result baton_keep_writes(baton_world *world);
baton_result baton_undo_writes(baton_world *world);
uint64_t baton_world_revision(const baton_world *world);
bool baton_changed_since(const baton_world *world, baton_entity entity, baton_field field, uint64_t revision);
uint64_t baton_world_checksum(baton_world *world);
uint64_t baton_world_audience_checksum(baton_world *world, baton_player viewer);
baton_result baton_world_encode(baton_world *world, void *bytes, size_t capacity, size_t *length);
baton_result baton_world_decode(baton_world *world, const void *bytes, size_t length);
baton_result baton_complete_rules(baton_session_config *config);
baton_result baton_rule_range(const char *name, uint32_t *least, uint32_t *most);
baton_result baton_host(const baton_session_config *config, baton_session **session);
baton_result baton_play_offline(const baton_session_config *config, baton_session **session);
baton_result baton_go_online(baton_session *session, baton_transport *transport);
baton_result baton_join(const baton_session_config *config, const char *address, baton_session **session);
baton_result baton_leave(baton_session *session);
void baton_session_destroy(baton_session *session);
baton_result baton_receive(baton_session *session);
baton_result baton_send(baton_session *session);
uint64_t baton_next_deadline_us(const baton_session *session);
void baton_wait(baton_session *session, uint64_t limit_us);
baton_world *baton_session_world(baton_session *session);
const baton_schema *baton_session_schema(const baton_session *session);
baton_transport *baton_session_transport(const baton_session *session);
bool baton_is_host(const baton_session *session);
uint64_t baton_tick(const baton_session *session);
baton_result baton_sqlite_provider_create(const char *path, baton_store_provider **provider);
void baton_store_provider_destroy(baton_store_provider *provider);
baton_result baton_check_migrations(const baton_migration *migrations, size_t count, uint32_t version);
baton_result baton_store_create(const baton_store_config *config, baton_store **store);
void baton_store_destroy(baton_store *store);
baton_result baton_store_flush(baton_store *store);
void baton_store_halt(baton_store *store);
baton_result baton_store_get_status(const baton_store *store, baton_store_status *status);
const char *baton_store_unrecognised(const baton_store *store, size_t index);
baton_result baton_check_world_name(const char *name);
baton_result baton_describe_saved_world(const baton_store_provider *provider, const char *name, baton_world_stamp *stamp);
baton_result baton_check_saved_world(const baton_store_provider *provider, const char *name);
baton_result baton_compare_saved_worlds(const baton_store_provider *provider, const char *name, const baton_store_provider *other_provider, const char *other_name, baton_copy_relation *relation);
baton_result baton_make_saved_world(const baton_store_provider *provider, const char *name);
baton_result baton_rename_saved_world(const baton_store_provider *provider, const char *name, const char *new_name);
baton_result baton_delete_saved_world(const baton_store_provider *provider, const char *name);
baton_result baton_archive_load(const baton_allocator *allocator, const baton_store_provider *provider, const char *name, baton_archive **archive);
baton_result baton_archive_load_file(const baton_allocator *allocator, const char *path, baton_archive **archive);
void baton_archive_destroy(baton_archive *archive);
baton_result baton_archive_save(const baton_archive *archive, const baton_store_provider *provider, const char *name, char *replaced);
baton_result baton_archive_save_file(const baton_archive *archive, const char *path);
baton_result baton_archive_get_head(baton_archive *archive, baton_archive_head *head);
baton_result baton_archive_describe_record(baton_archive *archive, size_t index, baton_archived_record *record);
baton_result baton_archive_begin(const baton_allocator *allocator, const baton_archive_head *head, baton_archive **archive);
baton_result baton_archive_add(baton_archive *archive, const baton_archived_record *record);
baton_result baton_archive_finish(baton_archive *archive);
baton_result baton_get(const baton_world *world, baton_entity entity, baton_field field, baton_value *value);
baton_result baton_set(baton_world *world, baton_entity entity, baton_field field, const baton_value *value);
baton_result baton_get_bool(const baton_world *world, baton_entity entity, baton_field field, bool *value);
baton_result baton_set_bool(baton_world *world, baton_entity entity, baton_field field, bool value);
baton_result baton_get_int(const baton_world *world, baton_entity entity, baton_field field, int64_t *value);
baton_result baton_set_int(baton_world *world, baton_entity entity, baton_field field, int64_t value);
baton_result baton_get_float(const baton_world *world, baton_entity entity, baton_field field, double *value);
baton_result baton_set_float(baton_world *world, baton_entity entity, baton_field field, double value);
baton_result baton_get_vec2(const baton_world *world, baton_entity entity, baton_field field, baton_vec2 *value);
baton_result baton_set_vec2(baton_world *world, baton_entity entity, baton_field field, const baton_vec2 *value);
baton_result baton_get_vec3(const baton_world *world, baton_entity entity, baton_field field, baton_vec3 *value);
baton_result baton_set_vec3(baton_world *world, baton_entity entity, baton_field field, const baton_vec3 *value);
baton_result baton_get_quat(const baton_world *world, baton_entity entity, baton_field field, baton_quat *value);
baton_result baton_set_quat(baton_world *world, baton_entity entity, baton_field field, const baton_quat *value);
baton_result baton_get_bytes(const baton_world *world, baton_entity entity, baton_field field, const void **data, size_t *length);
baton_result baton_set_bytes(baton_world *world, baton_entity entity, baton_field field, const void *data, size_t length);
baton_result baton_get_string(const baton_world *world, baton_entity entity, baton_field field, const char **text);
baton_result baton_set_string(baton_world *world, baton_entity entity, baton_field field, const char *text);
baton_result baton_get_id(const baton_world *world, baton_entity entity, baton_field field, uint64_t *id);
baton_result baton_set_id(baton_world *world, baton_entity entity, baton_field field, uint64_t id);
baton_result baton_get_many(const baton_world *world, const baton_entity *entities, size_t count, const baton_column *columns, size_t column_count, size_t *done);
baton_result baton_set_many(baton_world *world, const baton_entity *entities, size_t count, const baton_column *columns, size_t column_count, size_t *done);
baton_entity baton_parent_of(const baton_world *world, baton_entity entity);
size_t baton_children(const baton_world *world, baton_entity parent, baton_entity *children, size_t capacity);
baton_result baton_set_parent(baton_world *world, baton_entity entity, baton_entity parent);
baton_result baton_get_pose(const baton_world *world, baton_entity entity, baton_pose *pose);
void baton_pose_compose(const baton_pose *parent, const baton_pose *child, baton_pose *result);
baton_result baton_schema_add_parts(baton_schema *schema, baton_type type, const baton_part_config *kinds, size_t count);
baton_result baton_spawn_part(baton_world *world, const char *kind, const baton_pose *pose, baton_entity *part);
baton_result baton_edit_parts(baton_world *world, const baton_edit *edits, size_t count);
baton_result baton_attach_assemblies(baton_session *session, const baton_assembly_config *config);
baton_result baton_request_edits(baton_session *session, const baton_edit *edits, size_t count, uint64_t *request);
baton_entity baton_root_of(const baton_world *world, baton_entity part);
size_t baton_island_parts(const baton_world *world, baton_entity part, baton_entity *parts, size_t capacity);
baton_result baton_describe_part(const baton_world *world, baton_entity part, baton_part_info *info);
baton_result baton_describe_island(const baton_world *world, baton_entity part, baton_island_info *info);
baton_result baton_describe_joint(const baton_world *world, baton_entity a, baton_entity b, baton_joint_info *info);
size_t baton_joined_parts(const baton_world *world, baton_entity part, baton_entity *parts, size_t capacity);
baton_result baton_get_motion(const baton_world *world, baton_entity part, baton_motion *motion);
baton_result baton_set_motions(baton_world *world, const baton_motion *motions, size_t count);
baton_result baton_set_pin(baton_world *world, baton_entity entity, baton_player player, baton_pin pin);
baton_pin baton_pin_of(const baton_world *world, baton_entity entity, baton_player player);
baton_result baton_set_in_group(baton_world *world, const char *group, baton_player player, bool member);
bool baton_is_in_group(const baton_world *world, const char *group, baton_player player);
const char *baton_group_at(const baton_world *world, baton_player player, size_t index);
baton_result baton_capture_blueprint(baton_world *world, baton_entity part, void *bytes, size_t capacity, size_t *length, baton_pose *pose);
baton_result baton_build_blueprint(baton_world *world, const void *bytes, size_t length, const baton_pose *pose, baton_entity *assembly);
baton_result baton_blueprint_needs(const void *bytes, size_t length, const baton_part_count *stock, size_t stock_count, baton_part_count *needs, size_t capacity, size_t *count);
void baton_cloud_provider_destroy(baton_cloud_provider *provider);
baton_result baton_http_cloud_create(const baton_http_cloud_config *config, baton_cloud_provider **provider);
baton_result baton_length(const baton_world *world, baton_entity entity, baton_field field, size_t *length);
baton_result baton_clear(baton_world *world, baton_entity entity, baton_field field);
baton_result baton_measure_field(const baton_world *world, baton_entity entity, baton_field field, baton_field_size *measured);
baton_result baton_list_get(const baton_world *world, baton_entity entity, baton_field field, size_t index, baton_value *element, size_t count);
baton_result baton_list_set(baton_world *world, baton_entity entity, baton_field field, size_t index, const baton_value *element, size_t count);
baton_result baton_list_insert(baton_world *world, baton_entity entity, baton_field field, size_t index, const baton_value *element, size_t count);
baton_result baton_list_remove(baton_world *world, baton_entity entity, baton_field field, size_t index);
baton_result baton_list_assign(baton_world *world, baton_entity entity, baton_field field, size_t length, const baton_value *elements, size_t count);
baton_result baton_map_get(const baton_world *world, baton_entity entity, baton_field field, const baton_value *key, baton_value *element, size_t count);
baton_result baton_map_set(baton_world *world, baton_entity entity, baton_field field, const baton_value *key, const baton_value *element, size_t count);
baton_result baton_map_remove(baton_world *world, baton_entity entity, baton_field field, const baton_value *key);
baton_result baton_map_key_at(const baton_world *world, baton_entity entity, baton_field field, size_t index, baton_value *key);
baton_result baton_map_assign(baton_world *world, baton_entity entity, baton_field field, size_t length, const baton_value *keys, const baton_value *elements, size_t count);
baton_result baton_open_lobby(baton_session *session, const baton_lobby_config *config);
bool baton_is_invite(const char *text);
baton_result baton_find_relay(const baton_lobby_config *config, const char *invite, char *address, size_t capacity);
baton_lobby_state baton_lobby_state_of(const baton_session *session, const char **sentence);
const char *baton_lobby_code(const baton_session *session);
const char *baton_lobby_invite(const baton_session *session);
baton_route baton_route_to(baton_session *session, baton_player player);
baton_result baton_udp_open(const baton_udp_config *config, baton_transport **transport);
baton_result baton_udp_get_info(const baton_transport *transport, baton_udp_info *info);
bool baton_address_text_is_loopback(const char *text);
baton_result baton_clock_open(const baton_allocator *allocator, baton_transport **transport);
baton_result baton_announce(baton_session *session, const baton_announcement *announcement);
baton_result baton_udp_open_lan(const baton_udp_config *config, baton_transport **transport);
baton_result baton_browser_create(const baton_browser_config *config, baton_browser **browser);
void baton_browser_destroy(baton_browser *browser);
baton_result baton_browser_update(baton_browser *browser);
baton_browser_state baton_browser_state_of(const baton_browser *browser, const char **sentence);
size_t baton_browser_count(const baton_browser *browser);
baton_result baton_browser_describe(const baton_browser *browser, size_t index, baton_listing *listing);
baton_result baton_public_key(const uint8_t *secret, char *text);
baton_result baton_check_key(const char *text);
baton_result baton_check_id(const char *text);
baton_result baton_sign_claim(const baton_claim *claim, const uint8_t *issuer_secret, char *text);
baton_result baton_present_claim(baton_session *session, const char *claim);
baton_result baton_set_unix_time(baton_session *session, uint64_t unix_time_s);
baton_player baton_me(const baton_session *session);
size_t baton_player_count(const baton_session *session);
baton_player baton_player_at(const baton_session *session, size_t index);
baton_result baton_describe_player(baton_session *session, baton_player player, baton_player_info *info);
baton_result baton_kick(baton_session *session, baton_player player, const char *reason);
baton_result baton_set_password(baton_session *session, const char *password);
baton_result baton_set_allowed(baton_session *session, const char *id, bool allowed);
baton_result baton_describe_knock(baton_session *session, uint64_t knock, baton_player_info *info);
baton_result baton_admit(baton_session *session, uint64_t knock, const char *tier);
baton_result baton_turn_away(baton_session *session, uint64_t knock, const char *reason);
baton_result baton_ban(baton_session *session, const char *id, const char *reason);
baton_result baton_unban(baton_session *session, const char *id);
size_t baton_ban_count(const baton_session *session);
baton_result baton_describe_ban(const baton_session *session, size_t index, baton_ban_info *info);
uint64_t baton_ban_revision(const baton_session *session);
bool baton_was_unbanned(const baton_session *session, const char *id);
baton_result baton_get_drawn(baton_session *session, baton_entity entity, baton_field field, baton_value *value);
baton_result baton_get_drawn_pose(baton_session *session, baton_entity entity, baton_pose *pose);
baton_result baton_get_drawn_poses(baton_session *session, const baton_entity *entities, size_t count, baton_pose *poses);
baton_result baton_teleport(baton_world *world, baton_entity entity);
baton_result baton_get_timeline(const baton_session *session, baton_timeline *timeline);
bool baton_poll(baton_session *session, baton_event *event);
baton_result baton_new_run(baton_session *session);
baton_result baton_travel(baton_session *session, const char *scene);
const char *baton_scene(const baton_session *session);
baton_result baton_begin_load(baton_session *session);
baton_result baton_end_load(baton_session *session);
baton_result baton_add_gate(baton_session *session, const char *name);
baton_result baton_pass_gate(baton_session *session, const char *name);
baton_result baton_set_paused(baton_session *session, bool paused);
bool baton_is_paused(const baton_session *session);
uint64_t baton_clock_us(const baton_session *session);
baton_result baton_set_timer(baton_session *session, const char *name, uint64_t after_us);
baton_result baton_cancel_timer(baton_session *session, const char *name);
baton_result baton_timer_left(const baton_session *session, const char *name, uint64_t *left_us);
baton_result baton_tally(baton_session *session, const char *name, int64_t amount);
baton_result baton_impairment_parse(const char *text, baton_impairment *impairment);
const char *baton_impairment_format(const baton_impairment *impairment, char *text, size_t capacity);
baton_result baton_impair_open(const baton_impair_config *config, baton_transport **transport);
baton_result baton_impair_set(baton_transport *transport, const baton_impairment *impairment);
baton_result baton_impair_get(const baton_transport *transport, baton_impairment *impairment);
bool baton_transport_is_impaired(const baton_transport *transport);
baton_result baton_relay_create(const baton_relay_config *config, baton_relay **relay);
void baton_relay_destroy(baton_relay *relay);
void baton_relay_step(baton_relay *relay);
uint64_t baton_relay_next_deadline_us(const baton_relay *relay);
const char *baton_relay_key(const baton_relay *relay, char text[65]);
baton_result baton_relay_set_secret(baton_relay *relay, const uint8_t *secret);
const char *baton_relay_count_at(const baton_relay *relay, size_t index, uint64_t *value);
baton_result baton_relay_set_game_keys(baton_relay *relay, const char *text, size_t length);
baton_result baton_relay_describe_game(const baton_relay *relay, size_t index, baton_game_usage *usage);
baton_result baton_relay_set_reservations(baton_relay *relay, const char *const *codes, const char *const *server_keys, size_t count, size_t *wrong);
bool baton_relay_next_wake(baton_relay *relay, size_t *reservation);
bool baton_relay_is_waking(const baton_relay *relay, size_t reservation);
void baton_relay_wake_failed(baton_relay *relay, size_t reservation);
baton_result baton_inspect(baton_session *session, const baton_inspector_config *config, baton_inspector **inspector);
baton_result baton_inspector_open(const baton_inspector_config *config, baton_inspector **inspector);
baton_result baton_inspector_follow(baton_inspector *inspector, baton_session *session);
void baton_inspector_follow_relay(baton_inspector *inspector, const baton_relay *relay);
void baton_inspector_serve(baton_inspector *inspector);
const char *baton_inspector_url(const baton_inspector *inspector);
void baton_inspector_close(baton_inspector *inspector);
baton_result baton_set_viewpoints(baton_world *world, baton_player player, const baton_viewpoint *viewpoints, size_t count);
baton_result baton_set_line_of_sight(baton_session *session, baton_sight_hook hook, void *context);
baton_result baton_set_parallel_for(baton_session *session, baton_parallel_for hook, void *context);
baton_result baton_describe_view(baton_session *session, baton_player player, baton_view_report *report);
baton_result baton_author(baton_world *draft, const baton_authored *authored, baton_entity *entity);
baton_result baton_schema_set_levels(baton_schema *schema, baton_world *draft);
baton_entity baton_authored_id(const char *level, const char *key);
baton_result baton_describe_authored(const baton_world *world, baton_entity entity, baton_authored *description);
baton_result baton_send_transfer(baton_session *session, const baton_transfer_config *config, baton_transfer *transfer);
baton_result baton_accept_transfer(baton_session *session, baton_transfer transfer);
baton_result baton_cancel_transfer(baton_session *session, baton_transfer transfer, const char *reason);
baton_result baton_describe_transfer(const baton_session *session, baton_transfer transfer, baton_transfer_info *info);
baton_result baton_endpoint_create(const baton_endpoint_config *config, baton_endpoint **endpoint);
void baton_endpoint_destroy(baton_endpoint *endpoint);
const uint8_t *baton_endpoint_key(const baton_endpoint *endpoint);
void baton_endpoint_receive(baton_endpoint *endpoint);
bool baton_endpoint_poll(baton_endpoint *endpoint, baton_link_event *event);
void baton_endpoint_flush(baton_endpoint *endpoint);
uint64_t baton_endpoint_next_deadline_us(const baton_endpoint *endpoint);
void baton_endpoint_wait(baton_endpoint *endpoint, uint64_t limit_us);
baton_result baton_link_dial(baton_endpoint *endpoint, const char *address, const uint8_t *key, baton_link *link);
baton_result baton_link_send(baton_endpoint *endpoint, baton_link link, uint32_t stream, const void *data, size_t length);
baton_result baton_link_send_unreliable(baton_endpoint *endpoint, baton_link link, const void *data, size_t length);
baton_result baton_link_send_transfer(baton_endpoint *endpoint, const baton_transfer_config *config, baton_transfer *transfer);
baton_result baton_link_accept_transfer(baton_endpoint *endpoint, baton_transfer transfer);
baton_result baton_link_cancel_transfer(baton_endpoint *endpoint, baton_transfer transfer, const char *reason);
baton_result baton_link_describe_transfer(const baton_endpoint *endpoint, baton_transfer transfer, baton_transfer_info *info);
baton_result baton_link_set_limits(baton_endpoint *endpoint, baton_link link, uint32_t max_message_bytes, uint32_t max_queued_bytes);
baton_result baton_link_close(baton_endpoint *endpoint, baton_link link, uint32_t code, const char *reason);
bool baton_endpoint_is_closing(const baton_endpoint *endpoint);
baton_result baton_link_get_figures(const baton_endpoint *endpoint, baton_link link, baton_link_figures *figures);
baton_result baton_endpoint_get_counters(const baton_endpoint *endpoint, baton_endpoint_counters *counters);
baton_result baton_logbook_open(const baton_logbook_config *config, baton_logbook **logbook);
void baton_logbook_close(baton_logbook *logbook);
const baton_logger *baton_logbook_logger(baton_logbook *logbook);
baton_result baton_logbook_follow(baton_logbook *logbook, baton_session *session);
baton_result baton_logbook_set_levels(baton_logbook *logbook, const char *levels);
bool baton_logbook_wants(const baton_logbook *logbook, baton_log_level level, const char *tag);
baton_result baton_logbook_hide(baton_logbook *logbook, const char *secret);
baton_result baton_logbook_write(baton_logbook *logbook, baton_log_level level, const char *tag, const char *text);
baton_result baton_logbook_record(baton_logbook *logbook, const baton_log_entry *entry);
uint64_t baton_logbook_lost(const baton_logbook *logbook);
baton_result baton_attach_play(baton_session *session, const baton_play_config *config);
baton_result baton_set_controllers(baton_session *session, uint32_t count);
baton_result baton_set_input(baton_session *session, uint32_t controller, baton_input input, const baton_value *value);
baton_result baton_clear_input(baton_session *session, uint32_t controller);
baton_result baton_describe_step(const baton_session *session, baton_step_info *info);
baton_result baton_get_input(const baton_session *session, baton_input input, baton_value *value);
baton_result baton_register_state(baton_session *session, baton_mode mode, const char *name, void *memory, size_t bytes);
baton_result baton_get_prediction_status(const baton_session *session, baton_player player, baton_prediction_status *status);
baton_result baton_start_match(baton_session *session);
baton_result baton_end_match(baton_session *session);
baton_result baton_get_match_status(const baton_session *session, baton_match_status *status);
void baton_random_seed(baton_random *random, uint64_t seed);
uint64_t baton_random_next(baton_random *random);
uint64_t baton_random_below(baton_random *random, uint64_t bound);
double baton_random_unit(baton_random *random);
double baton_sin(double angle);
double baton_cos(double angle);
double baton_tan(double angle);
double baton_asin(double x);
double baton_acos(double x);
double baton_atan2(double y, double x);
double baton_exp(double x);
double baton_log(double x);
double baton_log2(double x);
double baton_log10(double x);
double baton_pow(double base, double exponent);
baton_member baton_next_member(const baton_session *session, baton_member after);
baton_result baton_describe_member(const baton_session *session, baton_member member, baton_member_info *info);
baton_result baton_describe_member_link(const baton_session *session, baton_member member, uint32_t index, baton_member_link *link, baton_link_figures *figures);
baton_result baton_observe(baton_session *session, const baton_observer *observer);
baton_result baton_stop_observing(baton_session *session, const void *context);
baton_result baton_perf_open(const baton_perf_config *config, baton_perf **perf);
void baton_perf_close(baton_perf *perf);
baton_result baton_perf_follow(baton_perf *perf, baton_session *session);
baton_result baton_perf_frame(baton_perf *perf, uint64_t frame_us);
baton_result baton_perf_set_scene(baton_perf *perf, const char *scene);
baton_result baton_perf_describe_scene(const baton_perf *perf, size_t index, baton_perf_summary *summary);
baton_result baton_trace_open(const baton_trace_config *config, baton_trace **trace);
void baton_trace_close(baton_trace *trace);
baton_result baton_trace_follow(baton_trace *trace, baton_session *session);
baton_result baton_trace_begin(baton_trace *trace, const char *name);
baton_result baton_trace_end(baton_trace *trace);
bool baton_is_playtest(void);
baton_result baton_postgres_provider_create(const baton_postgres_config *config, baton_store_provider **provider);
baton_result baton_profile_create(const baton_profile_config *config, baton_profile **profile);
void baton_profile_destroy(baton_profile *profile);
baton_result baton_profile_set_merge(baton_profile *profile, baton_field field, baton_merge rule);
baton_result baton_profile_load(baton_profile *profile);
baton_world *baton_profile_world(baton_profile *profile);
baton_result baton_profile_observe(baton_profile *profile, const baton_session *session, const baton_event *event);
baton_result baton_profile_update(baton_profile *profile, uint64_t now_us);
baton_result baton_profile_save(baton_profile *profile);
baton_result baton_profile_flush(baton_profile *profile);
bool baton_profile_poll(baton_profile *profile, baton_profile_news *news);
baton_result baton_profile_swap_kept(baton_profile *profile, baton_field field);
baton_result baton_profile_get_status(const baton_profile *profile, baton_profile_status *status);
baton_result baton_explain_entity(baton_session *session, baton_player player, baton_entity entity, baton_view_reason *reason);
baton_result baton_explain_field(baton_session *session, baton_player player, baton_entity entity, baton_field field, baton_view_reason *reason);
const char *baton_view_state_name(baton_view_state state);
const char *baton_view_rule_name(baton_view_rule rule);
baton_result baton_relay_load_create(const baton_relay_load_config *config, baton_relay_load **load);
void baton_relay_load_destroy(baton_relay_load *load);
baton_result baton_relay_load_step(baton_relay_load *load);
baton_result baton_relay_load_send(baton_relay_load *load, size_t count, size_t bytes);
baton_result baton_relay_load_get_report(const baton_relay_load *load, baton_relay_load_report *report);
baton_result baton_start_recording(baton_session *session, const baton_replay_label *label);
baton_result baton_take_recording(baton_session *session, const void **data, size_t *length);
baton_result baton_stop_recording(baton_session *session, const void **data, size_t *length);
baton_result baton_describe_replay(const void *data, size_t length, baton_replay_label *label);
baton_result baton_play_replay(const baton_session_config *config, const void *data, size_t length, const char *build, baton_session **session);
baton_result baton_seek_replay(baton_session *session, uint64_t tick);
baton_result baton_get_replay_status(const baton_session *session, baton_replay_status *status);
baton_result baton_request(baton_session *session, const char *name, const void *data, size_t length, uint64_t *request);
baton_result baton_reply(baton_session *session, const void *data, size_t length);
baton_result baton_refuse(baton_session *session, const char *reason);
baton_result baton_commit(baton_session *session, uint64_t *request);
baton_result baton_commit_reply(baton_session *session);
baton_result baton_message(baton_session *session, baton_player player, const char *name, const void *data, size_t length);
baton_result baton_message_on(baton_session *session, uint32_t stream, baton_player player, const char *name, const void *data, size_t length);
baton_result baton_request_timed(baton_session *session, const char *name, const void *data, size_t length, uint64_t *request);
baton_result baton_get_moment(baton_session *session, baton_moment *moment);
baton_result baton_rewind(baton_session *session, baton_entity entity, const baton_world **past);
baton_result baton_sim_create(const baton_sim_config *config, baton_sim **sim);
void baton_sim_destroy(baton_sim *sim);
uint64_t baton_sim_now_us(const baton_sim *sim);
void baton_sim_advance(baton_sim *sim, uint64_t elapsed_us);
uint64_t baton_sim_next_arrival_us(const baton_sim *sim);
baton_result baton_sim_add_machine(baton_sim *sim, baton_machine *machine);
baton_result baton_sim_open(baton_sim *sim, baton_machine machine, uint32_t port, baton_transport **transport);
const char *baton_sim_address_text(const baton_sim *sim, baton_machine machine, uint32_t port, char *text, size_t capacity);
baton_result baton_sim_set_drift(baton_sim *sim, baton_machine machine, int32_t parts_per_million);
baton_result baton_sim_set_conditions(baton_sim *sim, baton_machine from, baton_machine to, const baton_conditions *conditions);
baton_result baton_sim_set_uplink(baton_sim *sim, baton_machine machine, const baton_capacity_trace *trace);
baton_result baton_sim_set_downlink(baton_sim *sim, baton_machine machine, const baton_capacity_trace *trace);
baton_result baton_sim_partition(baton_sim *sim, const baton_machine *machines, size_t count);
baton_result baton_sim_cut(baton_sim *sim, baton_machine from, baton_machine to);
void baton_sim_heal(baton_sim *sim);
bool baton_sim_is_running(const baton_sim *sim, baton_machine machine);
baton_result baton_sim_pause(baton_sim *sim, baton_machine machine);
baton_result baton_sim_stall(baton_sim *sim, baton_machine machine);
baton_result baton_sim_resume(baton_sim *sim, baton_machine machine);
baton_result baton_sim_crash(baton_sim *sim, baton_machine machine);
baton_result baton_sim_restart(baton_sim *sim, baton_machine machine);
baton_result baton_sim_change_address(baton_sim *sim, baton_machine machine);
baton_result baton_sim_set_nat(baton_sim *sim, baton_machine machine, baton_nat kind);
void baton_sim_set_tap(baton_sim *sim, baton_sim_tap tap, void *context);
baton_result baton_sim_inject(baton_sim *sim, const baton_datagram *datagram, uint32_t delay_us);
baton_result baton_sim_get_counters(const baton_sim *sim, baton_sim_counters *counters);
baton_result baton_profile_add_stat(baton_profile *profile, const baton_stat_config *config);
baton_result baton_profile_add_achievement(baton_profile *profile, const baton_achievement_config *config);
baton_result baton_profile_add_unlock(baton_profile *profile, const baton_unlock_config *config);
baton_result baton_profile_set_platform(baton_profile *profile, const baton_stats_platform *platform);
baton_result baton_profile_record(baton_profile *profile, const char *event, int64_t amount);
baton_result baton_profile_tag(baton_profile *profile, const char *tag);
baton_result baton_profile_get_stat(const baton_profile *profile, const char *name, int64_t *value);
baton_result baton_profile_has_achieved(const baton_profile *profile, const char *name, bool *earned);
baton_result baton_profile_has_unlocked(const baton_profile *profile, const char *name, bool *earned);
baton_result baton_get_join_progress(const baton_session *session, baton_progress *progress);
baton_result baton_get_status(baton_session *session, baton_status *status);
baton_result baton_get_counters(const baton_session *session, baton_counters *counters);
baton_result baton_get_link_figures(const baton_session *session, baton_player player, baton_link_figures *figures);
baton_result baton_view_checksum(baton_session *session, baton_player player, uint64_t *checksum);
baton_result baton_steam_open(const baton_steam_config *config, baton_steam **steam);
void baton_steam_close(baton_steam *steam);
baton_result baton_steam_hear(baton_steam *steam, int32_t callback, const void *data, size_t length);
baton_result baton_steam_get_info(const baton_steam *steam, baton_steam_info *info);
bool baton_steam_poll(baton_steam *steam, baton_steam_news *news);
baton_result baton_steam_open_transport(baton_steam *steam, baton_transport **transport);
baton_result baton_steam_open_clock(baton_steam *steam, baton_transport **transport);
baton_result baton_steam_attach(baton_steam *steam, baton_session *session, const baton_steam_lobby_config *config);
baton_result baton_steam_invite(baton_steam *steam, uint64_t user);
baton_result baton_steam_set_presence(baton_steam *steam, const char *key, const char *value);
baton_result baton_steam_cloud(baton_steam *steam, const baton_cloud_provider **provider);
baton_result baton_steam_stats(baton_steam *steam, const baton_stats_platform **platform);
baton_result baton_allow_heir(baton_session *session, baton_player player, bool allowed);
baton_result baton_hand_over(baton_session *session, baton_player player, uint64_t *request);
baton_result baton_reclaim(baton_session *session, uint64_t *request);
baton_result baton_settle(baton_session *session);
baton_result baton_count_traffic(baton_session *session, bool on);
baton_result baton_get_traffic_status(const baton_session *session, baton_traffic_status *status);
baton_result baton_describe_traffic_row(const baton_session *session, size_t index, baton_traffic_row *row);
const char *baton_traffic_kind_name(baton_traffic_kind kind);
const char *baton_traffic_stream_name(baton_traffic_stream stream);
]]
