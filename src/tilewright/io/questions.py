"""Gathers all that a reader would ask about a file into one question.

A reader stops at its first doubt, with an `InputError` that suggests options, the likeliest first.
Options with only a space between them are one answer. To learn what else is unclear, the file is
read again under that answer, until it reads. So the answer that the user is given has been tried.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from tilewright.errors import InputError, Message, Option, message_of
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes

Result = TypeVar("Result")

READING_OPTIONS = ("wall", "legend", "range", "sheet", "layout", "cells")
# Each costs a reading of the file. There are fewer kinds of question than this.
MAX_QUESTIONS = 8


def read_or_ask(read: Callable[[ReadOptions], Result], options: ReadOptions) -> Result:
    try:
        return read(options)
    except InputError as error:
        questions, answered, obstacle = _follow_answers(read, options, message_of(error))
        if len(questions) > 1:
            error.args = (_as_one_question(questions, _added_options(options, answered)),)
        elif questions:
            error.args = (questions[0],)
        if obstacle:
            error.args = (Message(*error.args, " Besides that: ", obstacle),)
        raise


def _follow_answers(
    read: Callable[[ReadOptions], object], given: ReadOptions, message: Message
) -> tuple[list[Message], ReadOptions, str]:
    """The questions in turn, the options that answer them, and any error that no option mends."""
    questions, options = list[Message](), given
    for _ in range(MAX_QUESTIONS):
        answered = with_answer(options, _first_answer(message))
        if answered == options:
            break
        if answered.range != options.range:  # then earlier doubts may be about cells outside it
            questions = [each for each in questions if _first_answer(each)[0].name == "sheet"]
            answered = replace(answered, legend=given.legend)
        questions, options = [*questions, message], answered
        try:
            with collected_notes():
                read(options)
            return questions, options, ""
        except InputError as error:
            message = message_of(error)
    return questions, options, message if questions and message not in questions else ""


def _first_answer(message: Message) -> list[Option]:
    return next(iter(answers_in(message)), [])


def _as_one_question(questions: list[Message], answer: Message) -> Message:
    numbered = (Message(f" ({number}) ", each) for number, each in enumerate(questions, start=1))
    opening = f"{len(questions)} things are unclear. For the likeliest reading, add "
    return Message(opening, answer, ".", *numbered)


def answers_in(message: Message) -> list[list[Option]]:
    """The sets of reading options that a message suggests, in its order."""
    answers: list[list[Option]] = []
    for place, part in enumerate(message.parts):
        if isinstance(part, Option) and part.name in READING_OPTIONS and part.value is not None:
            if answers and message.parts[place - 2 : place] == (answers[-1][-1], " "):
                answers[-1].append(part)
            else:
                answers.append([part])
    return answers


def with_answer(options: ReadOptions, answer: Iterable[Option]) -> ReadOptions:
    values = {name: str(value) for name, value in answer}
    given = ReadOptions.of(**values)
    settings = {name: getattr(given, name) for name in values.keys() - {"wall", "legend"}}
    return replace(options, legend={**options.legend, **given.legend}, **settings)


def _added_options(before: ReadOptions, after: ReadOptions) -> Message:
    added = [
        Option(name, ",".join(map(str, value)) if isinstance(value, tuple) else value)
        for name in ("sheet", "cells", "range", "layout")
        if (value := getattr(after, name)) != getattr(before, name)
    ]
    meanings = {key: each for key, each in after.legend.items() if before.legend.get(key) != each}
    return _side_by_side([*added, *answer_of(meanings).options])


def answer_of(meanings: Mapping[str, str]) -> Message:
    """The options that give symbols these meanings."""
    # Commas part the symbols of `wall`, so a symbol that has one goes into the legend.
    walls = [symbol for symbol, each in meanings.items() if each == "wall" and "," not in symbol]
    others = {symbol: each for symbol, each in meanings.items() if symbol not in walls}
    options = Option("wall", ",".join(walls)), legend_option(others)
    return _side_by_side([option for option in options if option.value])


def legend_option(meanings: Mapping[str, str]) -> Option:
    return Option("legend", ",".join(f"{symbol}={each}" for symbol, each in meanings.items()))


def _side_by_side(options: list[Option]) -> Message:
    return Message(*[part for option in options for part in (" ", option)][1:])
