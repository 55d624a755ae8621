import * as lucide from "lucide";
import { createElement, type VNode } from "preact";
import "./icon.css";

/** The page's icons, by what they stand for. Only those that are named here are bundled. */
const ICONS = {
  add: lucide.Plus,
  agent: lucide.Sparkle,
  approved: lucide.ShieldCheck,
  archive: lucide.Archive,
  attach: lucide.Paperclip,
  back: lucide.ChevronLeft,
  bell: lucide.Bell,
  browser: lucide.Globe,
  check: lucide.Check,
  chevron: lucide.ChevronRight,
  close: lucide.X,
  comment: lucide.MessageSquare,
  copy: lucide.Copy,
  desk: lucide.LampDesk,
  diff: lucide.Diff,
  dock: lucide.Minimize2,
  download: lucide.ArrowDownToLine,
  edit: lucide.Pencil,
  file: lucide.File,
  float: lucide.PictureInPicture2,
  home: lucide.House,
  keyboard: lucide.Keyboard,
  laptop: lucide.LaptopMinimal,
  menu: lucide.Menu,
  more: lucide.Ellipsis,
  phone: lucide.Smartphone,
  plugin: lucide.Box,
  reason: lucide.MessageSquareX,
  reload: lucide.RotateCw,
  search: lucide.Search,
  server: lucide.Server,
  setUp: lucide.Wrench,
  switch: lucide.LogIn,
  tab: lucide.ExternalLink,
  terminal: lucide.Terminal,
};
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  // The margin keeps an icon as light as the text beside it.
  return (
    <svg class="icon" viewBox="-2 -2 28 28" aria-hidden="true">
      {ICONS[name].map(([tag, attributes]) => createElement(tag, attributes))}
    </svg>
  );
}
