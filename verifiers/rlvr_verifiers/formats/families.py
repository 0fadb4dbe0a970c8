"""The reply formats of known families of models. Where two syntaxes of calls start alike, the earlier one is read."""

# ruff: noqa: RUF001
from rlvr_verifiers.formats.entries import CallSyntax, ReplyFormat

_NAME = r"(?P<name>[\w.-]{1,200}+)"
_QUOTED_NAME = r"""name ?= ?["']?(?P<name>[^"'<>\n]{1,200}+)["']?"""
_QUOTED_KEY = r"""name ?= ?["']?(?P<key>[^"'<>\n]{1,200}+)["']?"""
_SUFFIX = r"(?::\w{1,40})?"
_HARMONY_TYPE = r" ?(?:<\|constrain\|> ?)?\w{0,20}<\|message\|>"


def _function_tags(call: str) -> CallSyntax:
    """Models often leave out a </parameter>."""
    return CallSyntax(
        rf"{call}<function=(?P<name>[^>\n]{{0,200}})>",
        "tags",
        end="</function>",
        argument=r"<parameter=(?P<key>[^>\n]{0,200})>\n?",
        argument_end=r"\n?</parameter>|\n(?=<parameter=)|\n?(?=</function>\s*+(?:</[\w:]{0,9}tool_call>|\Z))",
    )


def _key_and_value_tags(prefix: str) -> CallSyntax:
    def tag(name: str, slash: str = "") -> str:
        return f"<{slash}{prefix}{name}{_SUFFIX}>"

    key = rf"{tag('arg_key')}(?P<key>[^<]{{0,200}}){tag('arg_key', '/')}"
    kind = rf"(?:{tag('arg_type')}[^<]{{0,200}}{tag('arg_type', '/')}\s*+)?"
    return CallSyntax(
        rf"{tag('tool_call')}\s*+{_NAME}\s*+(?:{tag('tool_sep')}\s*+)?(?={tag('arg_key')}|{tag('tool_call', '/')})",
        "tags",
        end=tag("tool_call", "/"),
        argument=rf"{key}\s*+{kind}{tag('arg_value')}",
        argument_end=tag("arg_value", "/"),
    )


def _invoke_tags(prefix: str) -> CallSyntax:
    return CallSyntax(
        f"<{prefix}invoke {_QUOTED_NAME}>",
        "tags",
        end=f"</{prefix}invoke>",
        argument=f'<{prefix}parameter {_QUOTED_KEY}(?: string="(?:true|(?P<json>false))")?>',
        argument_end=f"</{prefix}parameter>",
    )


DEFAULT = ReplyFormat(
    "Qwen, DeepSeek and most others",
    opens=["<think>"],
    closes=["</think>"],
    end_tokens=["<|im_end|>", "<|endoftext|>", "</s>", "<eos>", "<pad>", "<end_of_utterance>", "</assistant>"],
    calls=[_function_tags(r"<tool_call>\s*+"), _key_and_value_tags(""), CallSyntax("<tool_call>")],
)
"""What our own prompts and transcripts use, and nearly every chat template that opens reasoning."""

FAMILIES = (
    DEFAULT,
    ReplyFormat(
        "gpt-oss",
        # Commentary with no recipient is an aside before a call. Only the final channel answers.
        opens=["<|channel|>analysis<|message|>", "<|channel|>commentary<|message|>"],
        closes=["<|end|>", "<|channel|>final"],
        headers=[
            r"<\|start\|>assistant(?: to=?\w*\Z)?",
            rf"(?:<\|channel\|>final)?{_HARMONY_TYPE}",
            r"<\|(?:channel|constrain)\|>\w{0,10}\Z",
        ],
        end_tokens=["<|return|>", "<|call|>", "<|end|>"],
        calls=[
            CallSyntax(rf"to=python ?<\|channel\|>\w{{1,20}}{_HARMONY_TYPE}", "code", end=r"<\|call\|>"),
            CallSyntax(rf"<\|channel\|>\w{{1,20}} to=python{_HARMONY_TYPE}", "code", end=r"<\|call\|>"),
            CallSyntax(rf"to=(?:functions\.)?{_NAME} ?<\|channel\|>\w{{1,20}}{_HARMONY_TYPE}"),
            CallSyntax(rf"<\|channel\|>\w{{1,20}} to=(?:functions\.)?{_NAME}{_HARMONY_TYPE}"),
        ],
    ),
    ReplyFormat(
        "gpt-oss, without its special tokens",
        opens_reply=[r"analysis(?=[^\W_]|[\\$]|[\s\S]*assistantfinal)"],
        closes=["assistantfinal", "assistantcommentary to=", "assistant to="],
        headers=[r"final(?=[A-Z][a-z]* [^=]|[0-9\\]|<answer>|```)"],
        calls=[
            CallSyntax(r"functions\.(?P<name>[\w-]{1,200}?)(?:commentary ?| )?json(?=\{)"),
        ],
    ),
    ReplyFormat(
        "Gemma",
        opens=["<|channel>thought", "<|channel>"],
        closes=["<channel|>"],
        end_tokens=["<turn|>", "<end_of_turn>", "<|tool_response>", "<start_function_response>"],
        calls=[
            CallSyntax(rf"<\|tool_call>\s*+call:{_NAME}", "keys", quote='<|"|>'),
            CallSyntax(rf"<start_function_call>\s*+call:{_NAME}", "keys", quote="<escape>"),
        ],
    ),
    ReplyFormat(
        "Mistral",
        opens=["[THINK]"],
        closes=["[/THINK]"],
        calls=[
            CallSyntax(rf"\[TOOL_CALLS\] ?{_NAME}(?:\[CALL_ID\]\w{{1,40}})?(?:\[ARGS\])?"),
            CallSyntax(r"\[TOOL_CALLS\]"),
        ],
    ),
    ReplyFormat(
        "DeepSeek",
        end_tokens=["<｜end▁of▁sentence｜>"],
        calls=[
            CallSyntax(f"<｜tool▁call▁begin｜>function<｜tool▁sep｜>{_NAME}"),
            CallSyntax(f"<｜tool▁call▁begin｜>{_NAME}<｜tool▁sep｜>"),
            _invoke_tags("｜DSML｜ ?"),
        ],
        call_sections=["<｜tool▁calls▁begin｜>", "<｜DSML｜*calls>", "<｜DSML｜ calls>"],
    ),
    ReplyFormat(
        "GLM",
        box=("<|begin_of_box|>", "<|end_of_box|>"),
        end_tokens=["<|user|>", "<|observation|>"],
    ),
    ReplyFormat(
        "Llama",
        end_tokens=["<|eot_id|>", "<|eom_id|>", "<|eot|>"],
        calls=[
            CallSyntax(r"<\|python_tag\|>(?=\s*+\[?\s*+\{\s*+\")"),
            CallSyntax(r"<\|python_tag\|>(?=\s*+\[?[\w.]{1,200}\((?:\w{1,200} ?=|\)))", "python"),
            CallSyntax(r"<\|python_tag\|>(?!<function=)", "code", end=r"<\|eo[mt]_id\|>"),
            CallSyntax(r"<\|python_start\|>", "python"),
            CallSyntax(rf"<function={_NAME}>(?=\s*+\{{)"),
        ],
    ),
    ReplyFormat("Qwen3-Coder, without <tool_call>", calls=[_function_tags("")]),
    ReplyFormat(
        "Seed",
        opens=["<seed:think>"],
        closes=["</seed:think>"],
        end_tokens=["<seed:eos>"],
        calls=[_function_tags(r"<seed:tool_call>\s*+")],
    ),
    ReplyFormat(
        "MiniMax",
        opens=["<mm:think>"],
        closes=["</mm:think>"],
        end_tokens=["[e~["],
        calls=[
            CallSyntax(
                rf"\]<\]minimax\[>\[(?:<tool_call>\s*+\]<\]minimax\[>\[)?<invoke {_QUOTED_NAME}>",
                "elements",
                end=r"\]<\]minimax\[>\[</invoke>",
                argument=r"\]<\]minimax\[>\[<(?P<key>[^/<>][^<>]{0,200})>",
                argument_end=r"\]<\]minimax\[>\[</[^<>]{1,200}>",
            ),
            _invoke_tags(""),
        ],
        call_sections=["<minimax:tool_call>"],
    ),
    ReplyFormat("Kimi-VL", opens=["◁think▷"], closes=["◁/think▷"]),
    ReplyFormat(
        "Kimi K2",
        end_tokens=["[EOS]", "[EOT]"],
        calls=[
            CallSyntax(rf"<\|tool_call_begin\|>\s*+(?:functions\.)?{_NAME}(?::\d+)?\s*+<\|tool_call_argument_begin\|>")
        ],
        call_sections=["<|tool_calls_section_begin|>"],
    ),
    ReplyFormat(
        "Kimi K3",
        opens=["<|open|>think<|sep|>"],
        closes=["<|close|>think<|sep|>"],
        headers=[r"<\|open\|>(?:response<\|sep\|>|\w*\Z)"],
        end_tokens=["<|close|>response<|sep|>", "<|close|>message<|sep|>"],
        calls=[
            CallSyntax(
                rf'<\|open\|>call tool="{_NAME}"[^<]{{0,40}}<\|sep\|>',
                "tags",
                end=r"<\|close\|>call<\|sep\|>",
                argument=r'<\|open\|>argument key="(?P<key>[^"]{1,200})"(?: type="(?:string|(?P<json>\w+))")?<\|sep\|>',
                argument_end=r"<\|close\|>argument<\|sep\|>",
            )
        ],
        call_sections=["<|open|>tools<|sep|>"],
    ),
    ReplyFormat(
        "Cohere",
        opens=["<|START_THINKING|>"],
        closes=["<|END_THINKING|>"],
        headers=[r"<\|START_RESPONSE\|>", r"<\|START_TEXT\|>"],
        end_tokens=["<|END_RESPONSE|>", "<|END_TEXT|>", "<|END_OF_TURN_TOKEN|>"],
        calls=[CallSyntax(r"<\|START_ACTION\|>")],
    ),
    ReplyFormat(
        "OLMo 3",
        calls=[CallSyntax(r"<function_calls>(?!\s*+<invoke)", "python")],
        call_sections=["<function_calls>"],
    ),
    ReplyFormat("LFM2", calls=[CallSyntax(r"<\|tool_call_start\|>", "python")]),
    ReplyFormat(
        "Muse",
        opens=["<|start|>assistant to=self<|message|>", "<|start|>assistant to=commentary<|message|>"],
        opens_reply=[r"to=(?:self|commentary)<\|message\|>"],
        closes=["<|eom|>", "<|start|>assistant to=user<|message|>"],
        headers=[r"to=(?!self<|commentary<)[\w.-]{1,200}<\|message\|>"],
        end_tokens=["<|eom|>"],
        calls=[_invoke_tags("atem:")],
        call_sections=["<atem:function_calls>"],
    ),
    ReplyFormat(
        "Muse, without its special tokens",
        opens_reply=[r"to=self(?!<\|message\|>)"],
        closes=["assistant to=user"],
    ),
    ReplyFormat(
        "Inkling",
        opens=["<|content_thinking|>"],
        closes=["<|end_message|>", "<|content_text|>"],
        headers=[r"<\|message_model\|>", r"<\|content_text\|>"],
        end_tokens=["<|end_message|>", "<|content_model_end_sampling|>"],
        calls=[
            CallSyntax(r"<\|message_model\|>[\w.-]{0,200}+<\|content_invoke_tool_json\|>"),
            CallSyntax(r"<\|content_invoke_tool_json\|>"),
        ],
    ),
    ReplyFormat(
        "Granite",
        opens_reply=[
            "Here is my thought process:",
            r"Here's my thought process:(?=[\s\S]*Here(?:'s| is) my response:)",
        ],
        closes=["Here is my response:", "Here's my response:"],
        calls=[CallSyntax(r"<\|tool_call\|>"), CallSyntax(r"<function_call>(?=\s*+\{)")],
    ),
    ReplyFormat(
        "Hunyuan",
        opens=["<think:*>"],
        closes=["</think:*>"],
        calls=[CallSyntax(r"<tool_calls>(?=\s*+[\[{])")],
        call_sections=["<tool_calls>", "<tool_calls:*>"],
    ),
    ReplyFormat(
        "ERNIE",
        opens=["<ernie:think>"],
        closes=["</ernie:think>"],
        headers=["<response>"],
        end_tokens=["</response>", "<|ernie:im_end|>"],
        call_sections=["<ernie:tool_call>"],
    ),
    ReplyFormat("EXAONE", opens=["<thought>"], closes=["</thought>"], end_tokens=["[|endofturn|]"]),
    ReplyFormat("Phi", calls=[CallSyntax(r"functools(?=\[\s*+\{)")]),
    ReplyFormat(
        "K2 Horizon",
        opens=["<ifm|think*>"],
        closes=["</ifm|think*>"],
        calls=[_key_and_value_tags(r"ifm\|"), CallSyntax(r"<ifm\|tool_call>")],
        call_sections=["<ifm|tool_calls>"],
    ),
    ReplyFormat(
        "Apertus",
        opens=["<|inner_prefix|>"],
        closes=["<|inner_suffix|>"],
        calls=[CallSyntax(r"<\|tools_prefix\|>", "named")],
    ),
    ReplyFormat(
        "PLaMo",
        opens=["<|plamo:begin_think:plamo|>"],
        closes=["<|plamo:end_think:plamo|>"],
        end_tokens=["<|plamo:tag|>"],
        calls=[CallSyntax(rf"<\|plamo:begin_tool_name:plamo\|>{_NAME}[^{{]{{0,200}}<\|plamo:msg\|>")],
        call_sections=["<|plamo:begin_tool_requests:plamo|>", "<|plamo:begin_tool_request:plamo|>"],
    ),
    ReplyFormat("Step", calls=[_invoke_tags("steptml:")]),
    ReplyFormat("InternLM", calls=[CallSyntax(r"<\|action_start\|> ?<\|plugin\|>")]),
    ReplyFormat("LongCat", calls=[CallSyntax("<longcat_tool_call>")]),
    ReplyFormat(
        "MiniCPM",
        calls=[
            CallSyntax(
                f"<function {_QUOTED_NAME}>",
                "tags",
                end="</function>",
                argument=rf"<param {_QUOTED_KEY}>(?:<!\[CDATA\[)?",
                argument_end=r"(?:\]\]>)?</param>",
            )
        ],
    ),
    ReplyFormat(
        "OpenThoughts",
        opens=["<|begin_of_thought|>"],
        closes=["<|end_of_thought|>"],
        headers=[r"<\|begin_of_solution\|>"],
        end_tokens=["<|end_of_solution|>"],
    ),
    ReplyFormat("<thinking>, as prompts ask for it", opens=["<thinking>"], closes=["</thinking>"]),
    *(
        ReplyFormat(f"<{tag}>, as prompts ask for it", opens_reply=[f"<{tag}>"], closes=[f"</{tag}>"])
        for tag in ("reasoning", "scratchpad", "Thought")
    ),
)
