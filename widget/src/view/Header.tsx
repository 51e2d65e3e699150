import { useState } from "preact/hooks";
import type { Session } from "../client/session";
import type { Chip } from "../client/types";
import { fill, strings } from "../shared/strings";
import { Icon, IconButton, type IconName } from "./Icon";
import { Menu, type MenuItem } from "./Menu";

interface Props {
  session: Session;
  onChip(chip: Chip): void;
  onNewChat(): void;
  onEarlier(): void;
  /** Given where there is no room for the case's banner. */
  onCancelCase?(): void;
}

export function Header({ session, onChip, onNewChat, onEarlier, onCancelCase }: Props) {
  const { appearance, inline, close } = session.shell;
  const [logo, setLogo] = useState(appearance.logo);
  const transcript = session.conversation?.transcript;
  const { turn } = session;
  const isEscalated = turn?.status === "escalated";
  const presence = turn?.staff_name ? fill(strings.staffedBy, { name: turn.staff_name }) : strings.staffed;
  const hasSpoken = transcript?.messages.some(({ role }) => role === "visitor");
  const chipItem = (icon: IconName, id: string, label: string): MenuItem => ({
    icon,
    label,
    run: () => onChip({ id, label }),
  });
  const assistants = [
    ...(session.isBooking ? [] : [chipItem("calendar", "book", strings.book)]),
    ...(isEscalated ? [] : [chipItem("person", "human", strings.human)]),
    ...(hasSpoken ? [chipItem("lines", "summarize", strings.summarize)] : []),
  ];
  const items: MenuItem[] = [
    ...(turn?.staffed ? [] : assistants),
    { icon: "plus", label: strings.newChat, run: onNewChat },
  ];
  if (session.chats?.shelf.names().length)
    items.push({ icon: "clock", label: strings.earlier, run: onEarlier });

  return (
    <div class="header">
      <span class="avatar">
        {logo ? (
          <img src={logo} alt="" onError={() => setLogo(null)} />
        ) : (
          <Icon name={turn?.staffed ? "person" : "bell"} />
        )}
      </span>
      <div class="identity">
        <h2>{appearance.name}</h2>
        <p aria-live="polite">{turn?.staffed ? presence : strings.automated}</p>
      </div>
      {turn?.case && !turn.staffed && onCancelCase && (
        <IconButton icon="stop" label={strings.cancelCase} aria-haspopup="dialog" onClick={onCancelCase} />
      )}
      <Menu items={items} />
      {!inline && <IconButton icon="close" label={strings.close} onClick={close} />}
    </div>
  );
}
