import type { ComponentChildren } from "preact";
import { strings } from "../shared/strings";

/** Punctuation at the end belongs to the sentence. */
const ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]’”'])/;

/** Plain text, with its web addresses as links. */
export function Text({ text }: { text: string }) {
  const parts = text.split(ADDRESS);
  return <>{parts.map((part, at) => (at % 2 ? <Link url={part}>{part}</Link> : wrapAtSigns(part)))}</>;
}

/** An email address that is too long for its line breaks before the @, where it can still be checked. */
const wrapAtSigns = (text: string) => text.split(/(?=@)/).map((part, at) => [at > 0 && <wbr />, part]);

/** Opens beside the chat. Anything but a web address stays text. */
export function Link({ url, children }: { url: string | null; children: ComponentChildren }) {
  if (!url || !/^https?:\/\//i.test(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer">
      {children}
      <span class="unseen"> {strings.newTab}</span>
    </a>
  );
}
