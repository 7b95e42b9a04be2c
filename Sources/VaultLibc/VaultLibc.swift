// The system's C library under one name, with the calls and macros that Swift does not import from it.
@_exported import CShim

#if os(macOS)
    @_exported import Darwin
#else
    @_exported import Glibc
#endif
