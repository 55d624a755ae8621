import type { FunctionComponent, VNode } from "preact";
import type { PendingItem, PendingKindName } from "../../attention/kinds/table.ts";
import { usePage } from "../state/page.ts";
import { ConsentItem } from "./consent.tsx";
import { CopyItem } from "./copy.tsx";
import type { PendingProps } from "./props.ts";
import { QuestionItem } from "./question.tsx";

const COMPONENTS: { [Name in PendingKindName]: FunctionComponent<PendingProps<Name>> } = {
  question: QuestionItem,
  consent: ConsentItem,
  copy: CopyItem,
};

export function Pending<Name extends PendingKindName>({ item }: { item: PendingItem<Name> }): VNode {
  const { link, attempt } = usePage();
  const Component: FunctionComponent<PendingProps<Name>> = COMPONENTS[item.kind];
  return <Component item={item} answer={(answer) => attempt(link.call("pending.answer", { id: item.id, answer }))} />;
}
