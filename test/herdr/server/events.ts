const RING_SIZE = 512;

export type Event = { seq: number; kind: string; data: Record<string, unknown> };

/** The recent events of every type. What falls off the end is lost without notice. */
export class EventRing {
  latest = 0;
  private readonly events: Event[] = [];

  emit(kind: string, data: Event["data"]) {
    this.events.push({ seq: ++this.latest, kind, data });
    if (this.events.length > RING_SIZE) this.events.shift();
  }

  firstAfter(seq: number, wanted: (event: Event) => boolean): Event | undefined {
    return this.events.find((event) => event.seq > seq && wanted(event));
  }
}
