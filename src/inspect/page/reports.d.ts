// What the routes under /api/ answer. They are the page's own, and may change with it.

/** A 64-bit id, in digits. */
type Id = string;
type Standing = 'sent'|'waiting'|'withheld';

interface Status {
  phase: string;
  id: string;
  epoch: number;
  run: number;
  tick: number;
  scene: string;
  code: string|null;
  isHost: boolean;
  adrift: boolean;
  witnessed: boolean;
  voters: number;
  awaited: number;
  tickRate: number;
  sendRate: number;
}

interface Link {
  relayed: boolean;
  carriesPlay: boolean;
  roundTripUs: number;
  jitterUs: number;
  loss: number;
  sent: number;
  received: number;
  silenceUs: number;
}

interface Member {
  id: Id;
  player: Id|null;
  name: string;
  isSelf: boolean;
  isHost: boolean;
  isVoter: boolean;
  isGuest: boolean;
  heirPlace: number;
  links: Link[];
}

interface Happening {
  serial: number;
  atUs: number;
  lastAtUs: number;
  tick: number;
  epoch: number;
  number: number;
  repeats: number;
  kind: string;
  name: string;
  text: string;
}

interface Impairment {
  delayUs: number;
  jitterUs: number;
  loss: number;
}

interface SomeMembers {
  members: Member[];
  moreAfter: Id|null;
}

interface SessionReport extends SomeMembers {
  watch: Id;
  nowUs: number;
  status: Status;
  gone: Array<{id: Id, name: string}>;
  timeline: Happening[];
  impairment: Impairment|null;
}

/** Time, round trip, jitter, loss in millionths, bytes a second sent and received. */
type Sample = number[];

interface TrafficRow {
  kind: string;
  stream: string|null;
  name: string;
  sent: number;
  sentCount: number;
  received: number;
  receivedCount: number;
}

interface TrafficReport {
  profiledUs: number;
  wireBytes: number;
  rows: TrafficRow[];
}

interface Swept {
  next: {type: number, after: Id|null}|null;
}

interface Size {
  name: string;
  entity: Id;
  share: number;
  bytes: number;
  maxBytes: number;
  length: number;
  capacity: number;
}

interface Reason {
  standing: Standing;
  rule: string|null;
  sentence: string;
}

/** An entity, its type, its place and its standing. */
type Point = [Id, number, number[] | null, Standing | null];

interface EntityRow {
  id: Id;
  type: number;
  owner: string|null;
  fields: string;
  reason: Reason|null;
}

interface EntityReport {
  id: Id;
  type: string;
  owner: string|null;
  parent: Id|null;
  viewersGroups: string[];
  reason: Reason|null;
  fields:
      Array<{name: string, kind: string, audience: string, value: string|null, reason: Reason|null}>;
}

interface Prediction {
  ticks: number;
  corrections: number;
  rerunTicks: number;
  withdrawn: number;
  ahead: number;
  lastDepth: number;
  maxDepth: number;
  inputs: Array<{
    player: Id,
    name: string|null,
    buffered: number,
    waited: number,
    starved: number,
    dropped: number,
  }>;
}

interface MatchPlayer {
  player: Id;
  name: string|null;
  isSelf: boolean;
  lateTicks: number;
  guessedTicks: number;
  stalledTicks: number;
}

interface Match {
  playing: boolean;
  stalled: boolean;
  awaited: string|null;
  inputDelay: number;
  tick: number;
  confirmedTick: number;
  rollbacks: number;
  stalls: number;
  desyncs: number;
  lastDepth: number;
  maxDepth: number;
  meanDepth: number;
  guessedShare: number;
  agreed: {tick: number, value: string}|null;
  own: {tick: number, value: string}|null;
  players: MatchPlayer[];
}

interface PlayReport {
  nowUs: number;
  prediction: Prediction|null;
  match: Match|null;
}

interface Reports {
  session: SessionReport;
  members: SomeMembers;
  chart: Sample[];
  impairment: Impairment;
  traffic: TrafficReport;
  sizes: Swept&{sizes: Size[]};
  types: Array<{id: number, name: string, count: number}>;
  entities: Swept&{points: Point[], rows: EntityRow[]};
  entity: EntityReport;
  play: PlayReport;
}

type Arguments = Record<string, string|number|null>;

/** One tab of the page. */
interface Tab {
  refresh(session: SessionReport): Promise<void>;
  /** Forgets what it has gathered, since the game is now in another session. */
  reset(): void;
}
