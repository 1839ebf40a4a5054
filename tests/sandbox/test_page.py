import pytest
from playwright.sync_api import expect

from tests.sandbox.toy_app import ADA, BEN, CY, FORM, actions, button, section


@pytest.fixture
def pane(page, sandbox, app):
    page.goto(sandbox.page_url)
    return lambda member: page.get_by_role("region", name=member.name)


def send(pane, text):
    pane.get_by_role("textbox", name="Message canteen").fill(text)
    pane.get_by_role("textbox", name="Message canteen").press("Enter")


def press(pane, label):
    pane.get_by_role("button", name=label, exact=True).click()


def test_an_order_goes_from_one_pane_through_a_modal_to_the_other(pane, sandbox):
    ada, ben = pane(ADA), pane(BEN)
    ben.get_by_role("textbox").fill("half a thou")
    press(ada, "menu")
    press(ada, "Order")

    form = ada.get_by_role("dialog", name="Your order")
    form.get_by_label("Dish").select_option(label="Salad")
    form.get_by_label("Large").check()
    form.get_by_label("Day").fill("2020-01-01")
    press(form, "Send order")
    expect(form.get_by_label("Day")).to_have_accessible_description("That day has passed.")
    form.get_by_label("Day").fill("2030-02-01")
    press(form, "Send order")

    expect(form).to_be_hidden()
    expect(ben.get_by_role("log")).to_contain_text("large salad on 2030-02-01 for @Ada Okafor")
    expect(ben.get_by_role("textbox")).to_have_value("half a thou")
    assert sandbox.refusals == []


def test_a_modal_keeps_what_was_typed_when_the_app_updates_it(pane, slack, ada):
    pane(ADA).get_by_role("tab", name="Home").click()
    press(pane(ADA), "Order")
    pane(ADA).get_by_label("Note").fill("no onions")
    slack.views_update(view_id=ada.modal.id, view=FORM | {"blocks": [section("Hurry"), *FORM["blocks"]]})
    expect(pane(ADA).get_by_role("dialog")).to_contain_text("Hurry")
    expect(pane(ADA).get_by_label("Note")).to_have_value("no onions")
    press(pane(ADA), "Cancel")
    expect(pane(ADA).get_by_role("dialog")).to_be_hidden()


def test_a_button_with_a_confirm_dialog_is_sent_only_on_yes(pane, app):
    send(pane(ADA), "menu")
    for answer in ("No", "Yes"):
        press(pane(ADA), "Skip")
        press(pane(ADA).get_by_role("alertdialog", name="Skip lunch?"), answer)
    expect(pane(ADA).get_by_role("log")).to_contain_text("Skipped by @Ada Okafor (edited)")
    assert [request.body["type"] for request in app.drain()].count("block_actions") == 1


def test_a_command_is_answered_privately_and_a_failure_is_shown(pane, slack):
    press(pane(ADA), "/lunch today")
    expect(pane(ADA).get_by_role("article").filter(has_text="Soup today")).to_contain_text(
        "Only visible to you"
    )
    slack.chat_postMessage(channel=ADA.id, text="-", blocks=[actions(button("Broken", "no_listener"))])
    press(pane(ADA), "Broken")
    expect(pane(ADA).get_by_role("alert")).to_contain_text("The app did not respond")


def test_the_picker_marks_unread_messages_until_they_are_seen(pane, slack):
    slack.chat_postMessage(channel=CY.id, text="Lunch is ready")
    pane(BEN).get_by_role("button", name="Switch person").click()
    pane(BEN).get_by_role("option", name="Cy Novak Designer 1 unread").click()
    expect(pane(CY).get_by_role("log")).to_contain_text("Lunch is ready")
    pane(ADA).get_by_role("button", name="Switch person").click()
    expect(pane(ADA).get_by_role("option", name="Cy Novak")).not_to_contain_text("unread")


def test_text_never_becomes_html_and_only_web_and_mail_links_are_links(pane, slack):
    send(pane(ADA), "<b>bold</b>")
    slack.chat_postMessage(channel=ADA.id, text="<javascript:void(0)|Script> <https://example.com|Web>")
    log = pane(ADA).get_by_role("log")
    expect(log).to_contain_text("You said <b>bold</b>")
    expect(log).to_contain_text("Script Web")
    expect(log.get_by_role("link")).to_have_text(["Web"])


def test_the_newest_message_stays_in_view(pane, slack):
    expect(pane(ADA)).to_be_visible()
    for number in range(1, 4):
        slack.chat_postMessage(channel=ADA.id, text="line\n" * 20)
        slack.chat_postMessage(channel=ADA.id, text=f"Dish {number}")
    expect(pane(ADA).get_by_text("Dish 3")).to_be_in_viewport()
