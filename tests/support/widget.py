"""The widget, driven as a visitor would: by roles and labels."""

import re

from playwright.async_api import expect

CONTACT = "Mia Roy, mia@example.com"
PROBLEM = "My gift card is refused at checkout"


async def drop(route):
    await route.abort()


class Chat:
    def __init__(self, page):
        self.page = page
        self.launcher = page.get_by_role("button", name=re.compile("^Chat with"))
        self.panel = page.get_by_label(re.compile("^Chat with")).filter(has=page.get_by_role("log"))
        self.box = page.get_by_role("textbox", name="Message")
        self.mode = page.get_by_role("switch", name="Agent mode")
        self.review = page.get_by_role("dialog", name="Review the ticket")
        self.title = self.review.get_by_label("Title")
        self.description = self.review.get_by_label("Description")
        self.dots = page.get_by_role("img", name="is replying")
        self.log = page.get_by_role("log")
        self.said = self.log.locator(".visitor .bubble")
        self.replies = self.log.locator(".assistant")
        self.times = self.log.get_by_role("button", name=re.compile(r"\d:\d\d"))

    @classmethod
    async def open(cls, page, address):
        await page.goto(address)
        chat = cls(page)
        await chat.launcher.click()
        await expect(chat.replies.first).to_be_visible()
        return chat

    async def reload(self):
        await self.page.reload()
        await self.launcher.click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def notice(self, text):
        """A banner or toast, which must be in a live region."""
        return self.page.get_by_role("status").get_by_text(text)

    async def choose(self, item):
        await self.button("Chat options").click()
        await self.page.get_by_role("menuitem", name=item).click()

    async def identify(self, token):
        await self.page.evaluate("token => Deskbell.identify(token)", token)
        await expect(self.replies.first).to_be_visible()

    async def start_new(self):
        await self.choose("Start a new chat")
        await expect(self.said).to_have_count(0)
        await expect(self.replies).to_have_count(1)

    async def go_back_to(self, title):
        await self.choose("Earlier chats")
        await self.page.get_by_role("dialog", name="Earlier chats").get_by_role("button", name=title).click()

    async def send(self, text):
        await self.box.fill(text)
        await self.box.press("Enter")

    async def answered(self, action):
        before = await self.replies.count()
        await action
        await expect(self.replies.nth(before)).to_be_attached()

    async def say(self, *texts):
        for text in texts:
            await self.answered(self.send(text))

    async def tap(self, *names):
        for name in names:
            await self.answered(self.button(name).click())

    async def reach_times(self):
        await self.say(f"I'd like to book a haircut. I'm {CONTACT}")

    async def reach_summary(self):
        await self.reach_times()
        await self.answered(self.times.last.click())

    async def start_case(self, problem=None, chip="Get help"):
        await expect(self.replies).to_have_count(1)
        await self.answered(self.mode.click())
        await self.tap(chip)
        if problem:
            await self.say(problem)

    async def reach_review(self):
        await self.start_case(PROBLEM, "Create a ticket")
        await self.say("Since this morning", CONTACT)
        await expect(self.review).to_be_visible()

    async def book(self):
        await self.reach_summary()
        await self.tap("Confirm booking")
        await expect(self.log.get_by_role("heading", name="Booked")).to_be_visible()
