"""`allennlp predict`: ruaffect's models go through its pipeline, and any other model through AllenNLP's own loop."""

import argparse
import json
from contextlib import nullcontext
from pathlib import Path

from allennlp.commands.predict import Predict, _PredictManager
from allennlp.commands.subcommand import Subcommand
from allennlp.common import logging as allennlp_logging
from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader
from allennlp.predictors import Predictor

from ruaffect.cli.analyze import add_job_arguments, job_options
from ruaffect.cli.exits import DONE, SOME_RECORDS_FAILED
from ruaffect.errors import RuaffectError
from ruaffect.framework import archives
from ruaffect.inference.job import analyze
from ruaffect.inference.spool import digest
from ruaffect.posts.files import refuse_to_overwrite, replacing


@Subcommand.register("predict", exist_ok=True)
class PredictCommand(Predict):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.description = "Write a record for each post of a dump. A stock model takes JSON Lines, as ever."
        add_model_arguments(subparser)
        add_job_arguments(subparser)
        subparser._option_string_actions["--batch-size"].help = "posts to judge at once (1 for a stock model)"
        subparser.set_defaults(func=predict, batch_size=None)
        return subparser


def add_model_arguments(subparser: argparse.ArgumentParser) -> None:
    """What `predict` and `evaluate` both add."""
    subparser.add_argument("--relevance-model", metavar="MODEL", help="replaces a sentiment model's relevance gate")
    subparser._option_string_actions["--cuda-device"].help = "a GPU's id, or -1 (default: a GPU if there is one)"
    subparser.set_defaults(cuda_device=archives.default_device())


def predict(args: argparse.Namespace) -> int:
    allennlp_logging.FILE_FRIENDLY_LOGGING = args.file_friendly_logging
    if args.silent and not args.output_file:
        raise RuaffectError("--silent without --output-file would write nothing; give both or neither")
    if args.batch_size is not None and args.batch_size < 1:
        raise RuaffectError(f"--batch-size is {args.batch_size}; give a number from 1")
    path = archives.find_archive(args.archive_file)
    if args.output_file:
        refuse_to_overwrite(args.output_file, filter(None, [args.input_file, path, args.weights_file]))
    archive = archives.load_archive(path, args.cuda_device, args.overrides, args.weights_file)
    try:
        options = json.loads(args.predictor_args.strip() or "{}")
        predictor = Predictor.from_archive(archive, args.predictor, args.dataset_reader_choice, extra_args=options)
    except (json.JSONDecodeError, TypeError) as error:
        raise RuaffectError(f"cannot build the predictor ({error}); check --predictor and --predictor-args") from error
    if not archives.is_scorer(predictor):
        return predict_as_stock(predictor, args)
    changes = [args.overrides, args.predictor, options, args.weights_file and digest([Path(args.weights_file)])]
    if args.cluster and any(changes):
        raise RuaffectError("a cluster runs the archive as it is; leave out --cluster or the flags that change it")
    summary = analyze(
        [cached_path(args.input_file) if "://" in args.input_file else args.input_file],
        args.output_file and Path(args.output_file),
        models=[path],
        relevance_model=args.relevance_model,
        batch_size=args.batch_size,
        load=lambda _, relevance_model: archives.as_scorer(predictor, archive, relevance_model=relevance_model),
        load_settings=repr(changes),
        read=DatasetReader.by_name("dumps")().posts,
        **job_options(args) | {"quiet": args.quiet or args.silent},
    )
    return SOME_RECORDS_FAILED if summary.errors else DONE


def predict_as_stock(predictor: Predictor, args: argparse.Namespace) -> int:
    if args.relevance_model or args.only or args.resume or args.cluster or args.text_column:
        raise RuaffectError(f"{args.archive_file} gives no records of posts; use only AllenNLP's own flags with it")
    if type(predictor) is Predictor and not args.use_dataset_reader:
        raise RuaffectError(f"{args.archive_file} has no default predictor; give --predictor or --use-dataset-reader")
    with replacing(args.output_file) if args.output_file else nullcontext() as output:
        options = args.batch_size or 1, not args.silent, args.use_dataset_reader, args.multitask_head
        try:
            _PredictManager(predictor, args.input_file, output, *options).run()
        except json.JSONDecodeError as error:
            raise RuaffectError(f"{args.input_file} is not JSON Lines ({error.msg}), as this model needs") from error
    return DONE
