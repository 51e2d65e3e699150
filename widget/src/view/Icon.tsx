import type { ComponentProps } from "preact";
import type { Chip } from "../client/types";

const PATHS = {
  bell: "M3 19h18M5 16a7 7 0 0 1 14 0zM12 9V6m-2 0h4",
  calendar: "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2M4 10h16M8 3v4m8-4v4",
  camera:
    "M5 7h3l1.5-2h5L16 7h3a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2m7 2.5a3 3 0 1 0 .01 0",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 2",
  close: "m6 6 12 12M18 6 6 18",
  down: "M12 5v14m-6-6 6 6 6-6",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  left: "m14 6-6 6 6 6",
  lines: "M5 7h14M5 12h14M5 17h8",
  more: "M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0",
  page: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2m2 10h6m-6 4h4",
  person: "M12 4a4 4 0 1 0 .01 0M5 20c1-6 13-6 14 0",
  plus: "M12 5v14M5 12h14",
  right: "m10 6 6 6-6 6",
  send: "M12 19V5m-6 6 6-6 6 6",
  stop: "M12 3a9 9 0 1 0 .01 0M9.5 9.5h5v5h-5z",
  thumb: "M7 11v9H4v-9zm0 0 4-7c1.7 0 2.6 1.2 2.3 2.8L12.8 10H18a2 2 0 0 1 2 2.4l-1.2 6a2 2 0 0 1-2 1.6H7",
  warning: "M12 4 2.5 20h19zm0 6v4m0 3v.01",
  wrench: "M16 4a5 5 0 0 0-6 6l-6 6a2.5 2.5 0 0 0 4 4l6-6a5 5 0 0 0 6-6l-3 3-4-4z",
};

const OPENS = { days: "calendar", photo: "camera", review: "page" } as const;

/** Where a time's label may wrap: after the day, and not within "8:00 AM–10:00 AM". */
const BEFORE_TIME = /(?= [^,]+$)(?<=,)/;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  label: string;
  primary?: boolean;
  opens?: Chip["opens"];
  url?: string;
  start?: string;
  run(): void;
}

export function Button({ label, primary, opens, url, start, run }: ButtonProps) {
  const kind = primary ? "chip primary" : "chip";
  if (url) {
    return (
      <a class={kind} href={url} target="_blank" rel="noopener noreferrer">
        {label}
      </a>
    );
  }
  return (
    <button
      type="button"
      class={kind}
      aria-haspopup={opens && opens !== "photo" ? "dialog" : undefined}
      onClick={() => run()}
    >
      {opens && <Icon name={OPENS[opens]} />}
      {start ? label.split(BEFORE_TIME).map((part) => <span key={part}>{part}</span>) : label}
    </button>
  );
}

export function IconButton({
  icon,
  label,
  ...rest
}: { icon: IconName; label: string } & ComponentProps<"button">) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
