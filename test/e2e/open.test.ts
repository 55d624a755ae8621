import { describe } from "bun:test";
import { desk } from "./open/desk.ts";
import { drawn } from "./open/drawn.ts";
import { places } from "./open/places.ts";
import { remote } from "./open/remote.ts";
import { subjects } from "./open/subjects.ts";

describe("what open takes", subjects);
describe("a card in herdr", places);
describe("a card on the desk", desk);
describe("a card of another machine", remote);
describe("a card in herdr's own terminal", drawn);
