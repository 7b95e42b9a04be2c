// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation
// A stand-in for what Apple's Swift overlay adds to the C headers: macros and variadic calls. It is never run.

@_exported import Darwin

public var errno: Int32 {
    get { __error().pointee }
    set { __error().pointee = newValue }
}

public let SIG_DFL: sig_t? = nil
public let SIG_IGN: sig_t = { _ in }

public let CLOCK_REALTIME: clockid_t = _CLOCK_REALTIME
public let CLOCK_MONOTONIC: clockid_t = _CLOCK_MONOTONIC

public let S_IFMT: mode_t = 0o170000
public let S_IFIFO: mode_t = 0o010000
public let S_IFCHR: mode_t = 0o020000
public let S_IFDIR: mode_t = 0o040000
public let S_IFREG: mode_t = 0o100000
public let S_IFLNK: mode_t = 0o120000
public let S_IFSOCK: mode_t = 0o140000

public func open(_ path: UnsafePointer<CChar>, _ flags: Int32, _ mode: mode_t = 0) -> Int32 { -1 }
public func fcntl(_ descriptor: Int32, _ command: Int32, _ argument: Int32 = 0) -> Int32 { -1 }
public func ioctl(_ descriptor: Int32, _ request: UInt, _ argument: UnsafeMutableRawPointer) -> Int32 { -1 }
