/* What every platform must come to. The target renew_pins writes this file. */
#define SESSION_PIN UINT64_C(0x590f699afa6cd2a7)
#define REPLAY_PIN UINT64_C(0x584cfa098b880d29)
#define SAVE_PIN UINT64_C(0xf69bd228700e71c1)
