import type { Conversation } from "../client/conversation";
import type { Session } from "../client/session";
import type { Chip, Message, Source } from "../client/types";
import { fill, launcherStrings, strings } from "../shared/strings";
import { DetailsCard, hasDetails, NoticeCard, Photo } from "./Cards";
import { Feedback } from "./Feedback";
import { Button } from "./Icon";
import { Sources } from "./Sources";
import { Text } from "./Text";

/** After a pause this long, the next message shows its time. */
const PAUSE_MILLISECONDS = 30 * 60_000;

/** Stands in for a draft's own chips: filing is offered only beside the text that would be filed. */
const reviewChip = (): Chip => ({ id: "review", label: strings.review, opens: "review", primary: true });

interface Props {
  session: Session;
  conversation: Conversation;
  /** `photo` is the visitor's file, until the server has it. */
  message: Message & { photo?: Blob };
  previous: Message | undefined;
  offersChips: boolean;
  onChip(chip: Chip): void;
  onSource(source: Source): void;
}

export function MessageView({
  session,
  conversation,
  message,
  previous,
  offersChips,
  onChip,
  onSource,
}: Props) {
  const { id, role, text, card, at, staff_name, chips = [], sources = [] } = message;
  const { name } = session.shell.appearance;
  const photo = card?.type === "photo" ? card.photo : message.photo;
  const followsPause = id && previous && Date.parse(at) - Date.parse(previous.at) > PAUSE_MILLISECONDS;
  const startsRun =
    followsPause || previous?.role !== role || (role === "staff" && previous.staff_name !== staff_name);

  return (
    <div
      class={`message ${role}${startsRun ? " starts-run" : ""}`}
      lang={conversation.transcript.turn?.language}
    >
      {followsPause && <time dateTime={at}>{formatTime(at)}</time>}
      <p class={role === "staff" && startsRun ? "caption" : "unseen"} lang={launcherStrings.language}>
        {staff_name || fill(strings[role], { name })}
      </p>
      {card?.type === "notice" ? (
        <NoticeCard title={card.title} text={text} />
      ) : photo ? (
        <Photo conversation={conversation} photo={photo} />
      ) : (
        text && (
          <p class={card?.type === "progress" ? "caption progress" : "bubble"} dir="auto">
            {role === "visitor" ? text : <Text text={text} />}
          </p>
        )
      )}
      {hasDetails(card) && <DetailsCard card={card} />}
      {sources.length > 0 && <Sources sources={sources} onOpen={onSource} />}
      {message.feedback && <Feedback session={session} conversation={conversation} message={message} />}
      {offersChips && chips.length > 0 && <Chips chips={chips} label={strings.choices} onChip={onChip} />}
    </div>
  );
}

function Chips({ chips, label, onChip }: { chips: Chip[]; label: string; onChip(chip: Chip): void }) {
  return (
    <fieldset class={chips.some(({ start }) => start) ? "chips slots" : "chips"} aria-label={label}>
      {(chips.some(({ id }) => id === "file_ticket") ? [reviewChip()] : chips).map((chip) => (
        <Button key={chip.id} {...chip} run={() => onChip(chip)} />
      ))}
    </fieldset>
  );
}

export function formatTime(at: string | number): string {
  const locale = navigator.language.startsWith(launcherStrings.language)
    ? undefined
    : launcherStrings.language;
  return new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
