"""Each kernel's formula, once. Kernels can be added and multiplied to make new ones."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.primitives import gaussians, gaussians_from_products, raise_affine, take_block

# Kernel values are made this many at a time, to be used while the processor still holds them.
CHUNK_VALUES = 65_536


def chunks(count: int, width: int) -> Iterator[slice]:
    """Split `count` rows of `width` kernel values into slices of a cache-friendly size."""
    height = max(32, CHUNK_VALUES // max(width, 1))
    return (slice(start, start + height) for start in range(0, count, height))


class Kernel(ABC):
    """K(x, z). Calling a kernel with A and B gives K between every row of A and every row of B.

    Kernels combine with `+`, `-` and `*`, and a number may multiply one. To write your own,
    subclass this and define `fill`, or wrap a function in `Custom`.

    Examples
    --------
    >>> kernel = 2 * Linear() + Constant(1.0)
    >>> kernel(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0], [0.0, 0.0]]))
    array([[23.,  1.]])
    """

    @abstractmethod
    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        """Write K(A[i], B[j]) into out[i, j]."""

    @property
    def is_mercer(self) -> bool:
        """Whether the formula guarantees a positive semi-definite matrix."""
        return False

    def __call__(self, A: Floats, B: Floats) -> Floats:
        out = np.empty((len(A), len(B)))
        self.fill(A, B, out)
        return out

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __sub__(self, other: "Kernel") -> "Kernel":
        return self + -1 * other

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        return Product(self, other if isinstance(other, Kernel) else Constant(float(other)))

    __rmul__ = __mul__

    def wrapped(self, g: Callable[[Floats], Floats]) -> "Kernel":
        """g(x)·K(x, z)·g(z), where g gives a number for each row."""
        return Wrapped(self, g)

    def diagonal(self, X: Floats) -> Floats:
        """K(x, x) for every row."""
        blocks = (X[start : start + 64] for start in range(0, len(X), 64))
        return np.concatenate([self(block, block).diagonal() for block in blocks])

    def expand(self, X: Floats, centres: Floats, weights: Floats) -> Floats:
        """Σⱼ weights[j]·K(x, centres[j]) for every row x, in bounded memory."""
        centres = np.asfortranarray(centres)
        total = np.empty((len(X), *weights.shape[1:]))
        for rows in chunks(len(X), len(centres)):
            total[rows] = self(X[rows], centres) @ weights
        return total

    def expand_on_grid(self, xs: Floats, ys: Floats, centres: Floats, weights: Floats) -> Floats:
        """`expand` at every point of a 2D grid, as an array [y, x]."""
        points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return self.expand(points, centres, weights).reshape(len(ys), len(xs))


class DotProductKernel(Kernel):
    """A kernel that depends on x·z alone."""

    @abstractmethod
    def shape(self, products: Floats) -> None:
        """Turn dot products into kernel values, in place."""

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        self.shape(np.matmul(A, B.T, out=out))

    def diagonal(self, X: Floats) -> Floats:
        products: Floats = np.einsum("ij,ij->i", X, X)
        self.shape(products)
        return products


@dataclass(frozen=True)
class Linear(DotProductKernel):
    """x·z

    Examples
    --------
    >>> Linear()(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]]))
    array([[11.]])
    """

    is_mercer = True

    def shape(self, products: Floats) -> None:
        pass

    def expand(self, X: Floats, centres: Floats, weights: Floats) -> Floats:
        return X @ (centres.T @ weights)


@dataclass(frozen=True)
class Polynomial(DotProductKernel):
    """(γ x·z + coef0)^degree

    Parameters
    ----------
    gamma : float
        γ, which multiplies the dot product.
    coef0 : float
        The constant term. If it is negative, the kernel may be indefinite.
    degree : int
        The power, 0 or more.

    Examples
    --------
    >>> Polynomial(gamma=1.0, coef0=1.0, degree=2)(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]]))
    array([[144.]])
    """

    gamma: float
    coef0: float
    degree: int

    @property
    def is_mercer(self) -> bool:
        return self.coef0 >= 0 or self.degree == 0

    def shape(self, products: Floats) -> None:
        raise_affine(products.reshape(-1), self.gamma, self.coef0, self.degree)


@dataclass(frozen=True)
class Sigmoid(DotProductKernel):
    """tanh(γ x·z + coef0), whose matrix is often indefinite.

    Parameters
    ----------
    gamma : float
        γ, which multiplies the dot product.
    coef0 : float
        The constant term.

    Examples
    --------
    >>> Sigmoid(gamma=0.1, coef0=0.0)(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]])).round(3)
    array([[0.8]])
    """

    gamma: float
    coef0: float

    def shape(self, products: Floats) -> None:
        products *= self.gamma
        products += self.coef0
        np.tanh(products, out=products)


@dataclass(frozen=True)
class RBF(Kernel):
    """exp(−γ‖x − z‖²), the Gaussian kernel.

    Parameters
    ----------
    gamma : float
        γ, 0 or more. The larger it is, the narrower the bump around each point.

    Examples
    --------
    >>> RBF(gamma=1.0)(np.array([[0.0]]), np.array([[0.0], [1.0]])).round(3)
    array([[1.   , 0.368]])
    """

    gamma: float
    is_mercer = True

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        if A.shape[1] >= 16:
            # A matrix product is quicker for many features, and exact enough near the origin.
            norms_a, norms_b = Linear().diagonal(A), Linear().diagonal(B)
            if self.gamma * (norms_a.max(initial=0) + norms_b.max(initial=0)) < 64:
                gaussians_from_products(np.matmul(A, B.T, out=out), norms_a, norms_b, self.gamma)
                return
        gaussians(np.array(A, order="C"), np.require(B.T, requirements=["C", "W"]), self.gamma, out)

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))

    def expand_on_grid(self, xs: Floats, ys: Floats, centres: Floats, weights: Floats) -> Floats:
        # A Gaussian in the plane is one along x times one along y.
        along_x = self(centres[:, :1], xs[:, None])
        along_y = self(centres[:, 1:], ys[:, None])
        return (along_y.T * weights) @ along_x


@dataclass(frozen=True)
class Constant(Kernel):
    """The same value for every x and z.

    Parameters
    ----------
    value : float
        If it is negative, the kernel is indefinite.

    Examples
    --------
    >>> Constant(3.0)(np.zeros((1, 2)), np.ones((2, 2)))
    array([[3., 3.]])
    """

    value: float

    @property
    def is_mercer(self) -> bool:
        return self.value >= 0

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        out[...] = self.value


@dataclass(frozen=True)
class _Combination(Kernel):
    """Sums and products of true kernels are true kernels."""

    left: Kernel
    right: Kernel

    @property
    def is_mercer(self) -> bool:
        return self.left.is_mercer and self.right.is_mercer


class Sum(_Combination):
    """left(x, z) + right(x, z), which is what `left + right` gives.

    Parameters
    ----------
    left, right : Kernel
        The two kernels.

    Examples
    --------
    >>> (Linear() + Constant(1.0))(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]]))
    array([[12.]])
    """

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        self.left.fill(A, B, out)
        out += self.right(A, B)


class Product(_Combination):
    """left(x, z)·right(x, z), which is what `left * right` gives.

    Parameters
    ----------
    left, right : Kernel
        The two kernels.

    Examples
    --------
    >>> (Linear() * Linear())(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]]))
    array([[121.]])
    """

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        self.left.fill(A, B, out)
        out *= self.right(A, B)


@dataclass(frozen=True)
class Wrapped(Kernel):
    """g(x)·K(x, z)·g(z), whose feature map is g(x)·φ(x).

    Parameters
    ----------
    inner : Kernel
        K.
    g : callable
        Takes an array of rows, and gives a number for each.

    Examples
    --------
    >>> cosine = Linear().wrapped(lambda X: 1 / np.linalg.norm(X, axis=1))
    >>> cosine(np.array([[1.0, 0.0]]), np.array([[3.0, 4.0]]))
    array([[0.6]])
    """

    inner: Kernel
    g: Callable[[Floats], Floats]

    @property
    def is_mercer(self) -> bool:
        return self.inner.is_mercer

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        self.inner.fill(A, B, out)
        out *= self._factors(A)[:, None]
        out *= self._factors(B)

    def _factors(self, X: Floats) -> Floats:
        factors = np.asarray(self.g(X), dtype=np.float64)
        if factors.shape != (len(X),):
            raise InputError(
                "g must return one number for each row, not shape {shape}.", shape=factors.shape
            )
        return factors


@dataclass(frozen=True)
class Stretched(Kernel):
    """The inner kernel, with the first feature multiplied by a factor.

    Parameters
    ----------
    inner : Kernel
        The kernel that sees the stretched rows.
    factor : float
        Multiplies the first feature of both x and z.

    Examples
    --------
    >>> Stretched(Linear(), 10.0)(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]]))
    array([[308.]])
    """

    inner: Kernel
    factor: float

    @property
    def is_mercer(self) -> bool:
        return self.inner.is_mercer

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        self.inner.fill(self._stretch(A), self._stretch(B), out)

    def expand_on_grid(self, xs: Floats, ys: Floats, centres: Floats, weights: Floats) -> Floats:
        return self.inner.expand_on_grid(self.factor * xs, ys, self._stretch(centres), weights)

    def _stretch(self, X: Floats) -> Floats:
        return X * np.where(np.arange(X.shape[1]) == 0, self.factor, 1.0)


@dataclass(frozen=True)
class Custom(Kernel):
    """The caller's function, as a kernel.

    Parameters
    ----------
    function : callable
        Takes arrays of rows A and B, and gives their matrix, of shape (len(A), len(B)).

    Examples
    --------
    >>> laplacian = Custom(lambda A, B: np.exp(-np.abs(A[:, None] - B).sum(axis=2)))
    >>> laplacian(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]])).round(3)
    array([[0.018]])
    """

    function: Callable[[Floats, Floats], Floats]

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        values = np.asarray(self.function(A, B))
        if values.shape != out.shape:
            raise InputError(
                "The kernel function returned shape {actual}. It must return {expected}: "
                "one value for each pair of rows.",
                actual=values.shape,
                expected=out.shape,
            )
        out[...] = values


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    """A finished kernel matrix. Its "points" are row numbers, held in one column.

    Parameters
    ----------
    matrix : ndarray
        K between all the points, as floats.

    Examples
    --------
    >>> kernel = Precomputed(np.array([[2.0, 1.0], [1.0, 3.0]]))
    >>> kernel(np.array([[1.0]]), np.array([[0.0], [1.0]]))
    array([[1., 3.]])
    """

    matrix: Floats

    def fill(self, A: Floats, B: Floats, out: Floats) -> None:
        take_block(self.matrix, A[:, 0].astype(np.int64), B[:, 0].astype(np.int64), out)


def looks_indefinite(K: Floats) -> bool:
    """Whether a symmetric matrix has a negative eigenvalue that rounding cannot explain."""
    allowance = 1e-6 * np.abs(K).max(initial=0.0) + np.finfo(float).tiny
    try:
        np.linalg.cholesky(K + allowance * len(K) * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return True
    return False


def by_name(name: str, gamma: float, coef0: float, degree: int) -> Kernel:
    """One of scikit-learn's four named kernels.

    Parameters
    ----------
    name : {"linear", "poly", "rbf", "sigmoid"}
    gamma, coef0, degree
        As in `Polynomial`. A kernel ignores those that its formula lacks.

    Examples
    --------
    >>> by_name("rbf", gamma=0.5, coef0=0.0, degree=3)
    RBF(gamma=0.5)
    """
    match name:
        case "linear":
            return Linear()
        case "poly":
            return Polynomial(gamma, coef0, degree)
        case "sigmoid":
            return Sigmoid(gamma, coef0)
        case "rbf":
            return RBF(gamma)
    raise InputError("There is no kernel called {name}.", name=name)
