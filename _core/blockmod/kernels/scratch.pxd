"""Working memory that lives as long as the list that owns it."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.string cimport memset


cdef inline void* reserve(list owner, Py_ssize_t size) except NULL:
    """Uninitialised bytes; pages that are never written cost nothing."""
    block = PyByteArray_FromStringAndSize(NULL, size + 8)
    owner.append(block)
    return PyByteArray_AS_STRING(block)


cdef inline void* zeroed(list owner, Py_ssize_t size) except NULL:
    return memset(reserve(owner, size), 0, size)
