"""usage: torch_em.py MODE[,MODE...] FOLDER...

The GPU baseline: kmrank's EM for complete data on an even grid, batched over all fits, in PyTorch in double precision.
Each FOLDER is a batch that bench/gpu/EmBatches.java wrote, with its starting values and kmrank's results and time.

    eager     library calls, one after the other
    graph     the same, with an iteration replayed as one CUDA graph
    compiled  the m-by-m steps and the pass over the genes fused by torch.compile, and replayed likewise

A time runs from the data and starting values in the host's memory to the fitted models there. It is the best of up to
three after a warm-up, and leaves out compiling and capturing. Without a card it runs on the processor, with no graph.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

PARITY = 1e-8
SECONDS_FOR_REPEATS = 2
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Model(NamedTuple):
    """A row for each fit. Vectors are m-by-1 matrices, and the loadings are G' = root' U."""

    F: Tensor
    Q: Tensor
    mu: Tensor
    Sigma: Tensor
    root: Tensor
    U: Tensor
    R: Tensor


class Moments(NamedTuple):
    """The smoothed means [fit, m, state], and the covariances that the M step needs: first, last, and sums."""

    y: Tensor
    first: Tensor
    last: Tensor
    marginal: Tensor
    lagged: Tensor
    log_likelihood: Tensor


def library_inverse(A: Tensor) -> tuple[Tensor, Tensor]:
    """The inverses and log determinants of positive definite matrices."""
    root, log_determinant = inverse_root(A)
    return root.mT @ root, log_determinant


def inverse_root(A: Tensor) -> tuple[Tensor, Tensor]:
    L = torch.linalg.cholesky_ex(A).L
    identity = torch.eye(A.shape[-1], dtype=A.dtype, device=A.device)
    return torch.linalg.solve_triangular(L, identity, upper=False), 2 * L.diagonal(0, -2, -1).log().sum(-1)


def fusable_inverse(A: Tensor) -> tuple[Tensor, Tensor]:
    """The same by sweeps, which the compiler can fuse."""
    log_determinant = 0
    index = torch.arange(A.shape[-1], device=A.device)
    for k in range(A.shape[-1]):
        pivot = A[:, k, k, None]
        row = torch.where(index == k, -1, A[:, k])
        is_cross = (index == k)[:, None] | (index == k)
        A = torch.where(is_cross, 0, A) - row[:, :, None] * row[:, None, :] / pivot[:, None]
        log_determinant = log_determinant + pivot[:, 0].log()
    return -A, log_determinant


def fusable_product(A: Tensor, B: Tensor) -> Tensor:
    return (A[..., None] * B[:, None]).sum(-2)


def symmetrised(A: Tensor) -> Tensor:
    return (A + A.mT) / 2


class Em:
    def __init__(self, batch: dict, is_compiled: bool):
        self.batch = batch
        self.inverse = fusable_inverse if is_compiled else library_inverse
        self.product = fusable_product if is_compiled else torch.bmm
        if is_compiled:
            torch.compiler.reset()
            for step in ("eliminate", "substitute", "noise", "weigh"):
                setattr(self, step, torch.compile(getattr(self, step), dynamic=False, fullgraph=True))

    def eliminate(self, D: Tensor, B: Tensor, K: Tensor, h: Tensor, b: Tensor) -> tuple[Tensor, ...]:
        """V_k^-1 = D_k - B K_(k-1),  K_k = V_k B',  h_k = b_k + K_(k-1)' h_(k-1)"""
        V, log_determinant = self.inverse(symmetrised(D - self.product(B, K)))
        h = b + self.product(K.mT, h)
        return V.contiguous(), self.product(V, B.mT), h, self.product(V, h), log_determinant

    def substitute(self, V: Tensor, K: Tensor, Vh: Tensor, y: Tensor, P: Tensor) -> tuple[Tensor, ...]:
        """y_k = V_k h_k + K_k y_(k+1),  C_k = P_(k+1) K_k',  P_k = V_k + K_k C_k"""
        C = self.product(P, K.mT)
        return Vh + self.product(K, y), symmetrised(V + self.product(K, C)).contiguous(), C

    def noise(self, U: Tensor, squares: Tensor) -> Tensor:
        return torch.maximum(squares - U.square().sum(1), self.batch["noiseFloor"] * squares) / self.batch["times"]

    def weigh(self, U: Tensor, R: Tensor, squares: Tensor) -> tuple[Tensor, Tensor]:
        return U / R[:, None], (self.batch["times"] * (2 * math.pi * R).log() + squares / R).sum(-1)

    def smooth(self, Z: Tensor, squares: Tensor, model: Model) -> Moments:
        partitions, n, T = Z.shape
        W, deviance = self.weigh(model.U, model.R, squares)
        J = symmetrised(model.root.mT @ (model.U @ W.mT) @ model.root)
        b = model.root.mT @ (W.view(partitions, -1, n) @ Z).view(len(W), -1, T)

        precision, of_Q = library_inverse(model.Q)
        first_precision, of_Sigma = library_inverse(model.Sigma)
        B = precision @ model.F
        pull = symmetrised(model.F.mT @ B)
        diagonal = [first_precision + pull] + [precision + J + pull] * (T - 1) + [precision + J]
        told = [first_precision @ model.mu, *b.permute(2, 0, 1).contiguous()[..., None]]

        K, h = torch.zeros_like(B), torch.zeros_like(model.mu)
        steps, log_determinants = [], [T * of_Q, of_Sigma]
        for D, b_k in zip(diagonal, told):
            V, K, h, Vh, log_determinant = self.eliminate(D, B, K, h, b_k)
            steps.append((V, K, Vh))
            log_determinants.append(log_determinant)

        last, _, mean = steps.pop()
        means, marginal, lagged = [mean], [last], []
        for V, K, Vh in reversed(steps):
            mean, P, C = self.substitute(V, K, Vh, means[-1], marginal[-1])
            means.append(mean)
            marginal.append(P)
            lagged.append(C)
        y = torch.cat(means[::-1], dim=-1)

        later, d_0 = y[..., 1:], y[..., :1] - model.mu
        d = later - model.F @ y[..., :-1]
        misfit = (d * (precision @ d) + later * (J @ later - 2 * b)).sum((1, 2))
        deviance = deviance + misfit + (d_0 * (first_precision @ d_0)).sum((1, 2)) + torch.stack(log_determinants).sum(0)
        return Moments(y, marginal[-1], last, torch.stack(marginal[1:-1]).sum(0), torch.stack(lagged).sum(0), -deviance / 2)

    def maximise(self, Z: Tensor, squares: Tensor, moments: Moments) -> Model:
        partitions, n, T = Z.shape
        earlier, later = moments.y[..., :-1], moments.y[..., 1:]
        S00 = moments.marginal + moments.first + earlier @ earlier.mT
        S10 = moments.lagged + later @ earlier.mT
        S11 = moments.marginal + moments.last + later @ later.mT
        F = S10 @ library_inverse(S00)[0]
        ridge = self.batch["stateNoiseRidge"] * S11.diagonal(0, -2, -1).diag_embed()
        Q = symmetrised(S11 - F @ S10.mT + ridge) / T

        # Whitened states give U in one wide product for all restarts, and each gene's explained squares as |u|^2.
        root = inverse_root(S11)[0]
        U = ((root @ later).reshape(partitions, -1, T) @ Z.mT).view(len(F), -1, n)
        return Model(F, Q, moments.y[..., :1].contiguous(), moments.first.clone(), root, U, self.noise(U, squares))

    def iterate(self, Z: Tensor, squares: Tensor, moments: Moments) -> Model:
        """Overwrites the moments, so that a graph of this finds its input where it left its output."""
        model = self.maximise(Z, squares, moments)
        for old, new in zip(moments, self.smooth(Z, squares, model)):
            old.copy_(new)
        return model


class Run:
    """The fits of one batch, in buffers that a captured iteration can keep using."""

    def __init__(self, folder: Path, mode: str):
        self.batch = batch = json.loads((folder / "batch.json").read_text())
        n, T, m = batch["genes"], batch["times"], batch["dimension"]

        def read(name: str, *shape: int) -> Tensor:
            values = torch.from_numpy(np.fromfile(folder / name, dtype="<f8").reshape(-1, *shape))
            return values.pin_memory() if DEVICE.type == "cuda" else values

        self.course, self.rows, self.expected = read("course", T), read("rows", n).long(), read("logLikelihoods")
        self.start = [read(*part) for part in [("F", m, m), ("Q", m, m), ("mu", m, 1), ("Sigma", m, m), ("G", n, m), ("R", n)]]
        self.results = [read(*part) for part in [("G", n, m), ("R", n)]]
        self.em = Em(batch, mode == "compiled")
        self.state = self.begin()
        self.graph = None
        if mode != "eager" and DEVICE.type == "cuda":
            self.capture()

    def begin(self) -> tuple[Tensor, Tensor, Moments]:
        Z = self.course.to(DEVICE)[self.rows.to(DEVICE)]
        F, Q, mu, Sigma, G, R = (part.to(DEVICE) for part in self.start)
        squares = Z.square().sum(-1).repeat_interleave(len(F) // len(Z), dim=0)
        root = torch.eye(F.shape[-1], dtype=F.dtype, device=DEVICE).expand_as(F)
        return Z, squares, self.em.smooth(Z, squares, Model(F, Q, mu, Sigma, root, G.mT.contiguous(), R))

    def capture(self) -> None:
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(3):
                self.em.iterate(*self.state)
        torch.cuda.current_stream().wait_stream(side)
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph):
            self.model = self.em.iterate(*self.state)

    def fit(self, iterations: int) -> Tensor:
        """Brings the models back to the host, and returns their log-likelihoods."""
        Z, squares, moments = self.begin()
        for old, new in zip([*self.state[:2], *self.state[2]], [Z, squares, *moments]):
            old.copy_(new)
        for _ in range(iterations):
            if self.graph is None:
                self.model = self.em.iterate(*self.state)
            else:
                self.graph.replay()
        for result, part in zip(self.results, [self.model.U.mT @ self.model.root, self.model.R]):
            result.copy_(part)
        self.dynamics = [part.cpu() for part in (*self.model[:4], self.state[2].y)]
        return self.state[2].log_likelihood.cpu()

    def report(self, mode: str) -> bool:
        batch = self.batch
        self.fit(1)
        times: list[float] = []
        while len(times) < 3 and sum(times) < SECONDS_FOR_REPEATS:
            start = time.perf_counter()
            log_likelihoods = self.fit(batch["iterations"])
            times.append(time.perf_counter() - start)
        difference = (log_likelihoods / self.expected - 1).abs().max().item()
        seconds, fits = min(times), len(self.expected)
        shape = [batch["genes"], batch["times"], batch["dimension"], fits, batch["iterations"]]
        figures = f"{seconds:.4f}\t{fits * batch['iterations'] / seconds:.0f}\t{batch['cudaSeconds']:.4f}"
        print(mode, *shape, figures, f"{seconds / batch['cudaSeconds']:.3g}\t{difference:.1e}", sep="\t", flush=True)
        return difference <= PARITY


def main() -> None:
    if len(sys.argv) < 3 or not set(sys.argv[1].split(",")) <= {"eager", "graph", "compiled"}:
        sys.exit(__doc__)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if DEVICE.type == 'cuda' else 'the processor'}")
    print("mode\tgenes\ttimes\tm\tfits\titerations\ttorch_s\ttorch_per_s\tcuda_s\tratio\tdifference", flush=True)
    if DEVICE.type == "cuda":
        # MAGMA, which PyTorch may otherwise pick for small matrices, can't be captured in a graph.
        torch.backends.cuda.preferred_linalg_library("cusolver")
    with torch.no_grad():
        agree = [Run(Path(folder), mode).report(mode) for mode in sys.argv[1].split(",") for folder in sys.argv[2:]]
    if not all(agree):
        sys.exit(f"Log-likelihoods differ by more than {PARITY}.")


if __name__ == "__main__":
    main()
