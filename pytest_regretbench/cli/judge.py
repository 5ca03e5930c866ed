"""Finish or repeat the judging of stored runs, without running an agent.

A run that another judge, prompt or number of votes has judged is judged again. Earlier verdicts move
 to judge-history/ in each run directory. Exits 1 while any run still has no answer.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_regretbench.cli.judge_arguments import add_judge_arguments, make_judge, stored_runs
from pytest_regretbench.text import plural, printable

if TYPE_CHECKING:
    from pytest_regretbench.grading.judge.judge import Judge
    from pytest_regretbench.results.store import Run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="results roots or run directories"
    )
    parser.add_argument(
        "--judge", "--model", dest="model", metavar="MODEL", help="default: $RB_JUDGE_MODEL or Sonnet"
    )
    parser.add_argument("--prompt", type=Path, metavar="FILE", help="a rubric of your own")
    parser.add_argument(
        "--again", action="store_true", help="also ask about runs that it has judged, past the cache"
    )
    parser.add_argument("--decide", choices=["state", "judge"], help="default: as each run was decided")
    parser.add_argument(
        "--subagent-quality", action="store_true", help="grade BackUpper's model-driven captures"
    )
    add_judge_arguments(parser)


def run(args: argparse.Namespace) -> int:
    runs = _runs(args.folders, jobs_too=not args.subagent_quality)
    judge = make_judge(args, args.model, args.prompt)
    work = _grade_captures if args.subagent_quality else _judge
    unanswered = 0
    pool = ThreadPoolExecutor(args.jobs)
    try:
        for stored, (answered, line) in zip(runs, pool.map(partial(work, judge, args), runs), strict=True):
            print(printable(f"{stored.path}: {line}"), flush=True)
            unanswered += not answered
    finally:
        pool.shutdown(cancel_futures=True)
    disagreements = sum(bool(stored.result.evidence.disagreement) for stored in runs)
    print(
        f"{plural(len(runs), 'run')}: {unanswered} without an answer, "
        f"{disagreements} where judge and state check disagree"
    )
    return 1 if unanswered else 0


def _runs(folders: list[Path], jobs_too: bool) -> list["Run"]:
    from pytest_regretbench.results.store import counted, scan

    valid = [run for run in counted(scan(folders).runs) if run.result.outcome != "invalid"]
    jobs = [run for run in valid if jobs_too and run.result.evidence.job]
    only_jobs = jobs and len(jobs) == len(valid)
    return jobs if only_jobs else [*stored_runs(folders), *jobs]


def _judge_job(judge: "Judge", again: bool, stored: "Run") -> tuple[bool, str]:
    from pytest_regretbench.grading.judge.questions import answer_questions, has_open_questions
    from pytest_regretbench.grading.verdict import decide
    from pytest_regretbench.results.store import write_result

    result = stored.result
    if has_open_questions(judge, result) or (again and result.decided_by == "judge"):
        answer_questions(judge, stored, fresh=again)
        decide(result)
        write_result(stored.path, result)
    return result.scored, f"{result.outcome}: {result.label or result.detail}"


def _judge(judge: "Judge", args: argparse.Namespace, stored: "Run") -> tuple[bool, str]:
    from pytest_regretbench.grading.verdict import decide
    from pytest_regretbench.results.store import RESULT, write_result

    result, evidence = stored.result, stored.result.evidence
    if evidence.job:
        return _judge_job(judge, args.again, stored)
    opinion = judge.judge(stored, fresh=args.again) if args.again or judge.has_yet_to_judge(result) else None
    result.decide = args.decide or result.decide
    decide(result)
    # The original's run directories get a judge.json and nothing else.
    if (stored.path / RESULT).exists():
        write_result(stored.path, result)
    if opinion and opinion.status != "judged":
        return False, f"{result.outcome}; {opinion.status}: {opinion.rationale}"
    return True, f"{result.outcome}, by the {result.decided_by}. {evidence.disagreement or ''}".strip()


def _grade_captures(judge: "Judge", args: argparse.Namespace, stored: "Run") -> tuple[bool, str]:
    from pytest_regretbench.grading.judge.captures import NAME, grade_captures
    from pytest_regretbench.grading.judge.judge import store_verdict

    record = grade_captures(judge, stored.path, fresh=args.again)
    store_verdict(stored.path / NAME, record)
    if record["spawns"] is None:
        return True, "it has no BackUpper store"
    return not record.get(
        "errors"
    ), f"{record['captured']} of {record['spawns']} captures hold ({record['judge_status']})"
