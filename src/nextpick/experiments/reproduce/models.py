"""The paper's models, at its own settings or cut down to a scale."""

from dataclasses import replace

from nextpick.experiments.generate import TRAINING_SEED, VALIDATION_SEED
from nextpick.experiments.reproduce.lab import Lab, Trained
from nextpick.experiments.reproduce.scales import Scale
from nextpick.models.spec import ModelSpec
from nextpick.nn.spec import NetworkSpec
from nextpick.training.config import Config, DataSettings, OptimizerSettings

ARCHITECTURES = ("gcn", "gat", "gin", "graphsage", "monet", "gated_gcn")
PROBLEMS = ("tsp", "mis", "mvc")
AR_RULES = {"tsp": "edge", "mis": "open", "mvc": "unchosen"}
NAR_RULES = AR_RULES | {"tsp": "path"}
ADAM = OptimizerSettings("adam", rate=1e-3, weight_decay=5e-5, schedule="plateau")
DIFFUSION_ADAM = replace(ADAM, rate=2e-4)
MUON = OptimizerSettings("muon", weight_decay=0.03, clip=1.0)
SMALL_TOUR_BATCH = 16


def study_model(
    lab: Lab,
    problem: str,
    architecture: str,
    autoregressive: bool,
    *,
    encoding: str = "input_bit",
    equal_updates: bool = False,
    seed: int = 0,
) -> Trained:
    """A model of the alignment study. Its gap is followed on its own training set.

    With ``equal_updates`` an AR model sees each instance once an epoch, as a NAR model does.
    """
    scale, study = lab.scale, lab.scale.study
    examples = lab.data(problem, study.size, study.instances, TRAINING_SEED)
    diffusion = architecture == "difusco"
    config = Config(
        ModelSpec(
            problem,
            encoding,
            rule=(AR_RULES if autoregressive else NAR_RULES)[problem],
            commit=0.0 if autoregressive else 1.0,
            diffusion_steps=scale.diffusion_steps if diffusion else 0,
            network=NetworkSpec(architecture, study.layers, study.width, norm="batch"),
        ),
        DataSettings(
            "",
            "",
            validation_instances=study.decoded,
            sampling="uniform" if autoregressive else "empty",
            partials=study.partials if autoregressive and not equal_updates else 1,
        ),
        DIFFUSION_ADAM if diffusion else ADAM,
        epochs=study.epochs,
        batch_size=256 if diffusion else 64,
        batch_parts=64 if diffusion else 1,
        seed=seed,
    )
    if scale.reductions is not None:
        # A full batch of tour graphs falls out of a processor's cache.
        batch_size = min(SMALL_TOUR_BATCH if problem == "tsp" else 64, study.instances)
        config = replace(config, optimizer=ADAM, batch_size=batch_size, batch_parts=1)
        if problem == "tsp" and architecture in ("gated_gcn", "difusco"):  # Edge states are costly.
            config = replace(config, precision="bfloat16")
    parts = [problem, architecture, "ar" if autoregressive else "nar"]
    parts += ["residual"] * (encoding == "residual") + ["equal-updates"] * equal_updates
    parts += [f"seed{seed}"] * bool(seed)
    return lab.train("study-" + "-".join(parts), config, examples, examples)


def _paper_config(spec: ModelSpec, partials: int, optimizer: OptimizerSettings) -> Config:
    """A model that predicts once sees each instance once an epoch, with nothing decided."""
    data = DataSettings("", "", sampling="uniform" if partials > 1 else "empty", partials=partials)
    return Config(spec, data, optimizer, epochs=50)


def paper_configs(scale: Scale) -> dict[str, Config]:
    """The comparison's models at the paper's settings. NAR is its AR model without the idea."""
    steps = scale.diffusion_steps
    gated = NetworkSpec("gated_gcn", layers=8, width=256, dropout=0.2)
    ar = ModelSpec("tsp", "input_bit", "edge", commit=0.0, network=gated)
    joshi = NetworkSpec("efficient_tsp", layers=30, width=300, norm="batch")
    denoiser = NetworkSpec("difusco", layers=12, width=256)
    ar_diffusion = replace(
        ar,
        commit=scale.diffusion_commit,
        diffusion_steps=steps,
        network=replace(gated, architecture="difusco"),
    )
    return {
        "AR": replace(_paper_config(ar, 200, ADAM), batch_parts=16),
        "NAR": replace(_paper_config(replace(ar, commit=1.0), 1, ADAM), batch_parts=16),
        "EfficientTSP": replace(
            _paper_config(
                ModelSpec("tsp", "complete", "path", commit=1.0, network=joshi),
                1,
                OptimizerSettings("adam", rate=1e-3, schedule="slow_plateau"),
            ),
            batch_size=20,
            balance_classes=True,
            recompute=True,
        ),
        "DIFUSCO": replace(
            _paper_config(
                ModelSpec("tsp", "positions", "heat_per_length", 1.0, steps, denoiser),
                1,
                OptimizerSettings("adamw", rate=2e-4, weight_decay=1e-4, schedule="cosine"),
            ),
            batch_parts=32,
        ),
        "AR diffusion": replace(
            _paper_config(ar_diffusion, 200, DIFFUSION_ADAM), batch_size=256, batch_parts=64
        ),
    }


def config_of(name: str, scale: Scale) -> Config:
    """One of ``paper_configs``, cut down as the scale says."""
    config = paper_configs(scale)[name]
    if scale.reductions is None:
        return config
    spec, cut = config.model, scale.reductions[name]
    # A small network on a short run underfits, so it gets no dropout.
    network = replace(spec.network, layers=cut.layers, width=cut.width, dropout=0.0)
    encoding = "input_bit_knn" if spec.encoding == "input_bit" else spec.encoding
    return replace(
        config,
        model=replace(spec, encoding=encoding, network=network),
        optimizer=replace(MUON, rate=cut.rate),
        epochs=cut.epochs,
        minutes=cut.minutes,
        batch_size=cut.batch_size,
        batch_parts=1,
        recompute=False,
        precision="bfloat16",
    )


def comparison_model(
    lab: Lab, name: str, instances: int | None = None, config: Config | None = None
) -> Trained:
    """A model of Table 1, or the one in ``config``, trained on so many tours."""
    scale, config = lab.scale, config or config_of(name, lab.scale)
    examples = lab.data("tsp", scale.size, instances or scale.instances, TRAINING_SEED)
    validation = lab.data("tsp", scale.size, scale.validation, VALIDATION_SEED)
    config = replace(config, data=replace(config.data, validation_instances=validation.count))
    folder = f"{name.lower().replace(' ', '-')}-{examples.count}"
    return lab.train(folder, config, examples, validation)


def parameter_count(spec: ModelSpec) -> int:
    return sum(weight.numel() for weight in spec.kind.build(spec).parameters())
