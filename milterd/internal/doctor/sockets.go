package doctor

import (
	"context"
	"net"
	"net/netip"
	"os"
	"slices"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/daemon/status"
)

// reaches reports whether a client that connects to target gets to a server that listens on socket.
func reaches(ctx context.Context, target, socket config.Socket) bool {
	switch {
	case target.Network != socket.Network:
		return false
	case socket.Network == "unix":
		return sameFile(target.Address, socket.Address)
	}
	targetHost, targetPort, _ := net.SplitHostPort(target.Address)
	host, port, _ := net.SplitHostPort(socket.Address)
	if targetPort != port {
		return false
	}
	if targetHost == host || net.ParseIP(host).IsUnspecified() {
		return true
	}
	own := resolve(ctx, host)
	return slices.ContainsFunc(resolve(ctx, targetHost), func(address netip.Addr) bool { return slices.Contains(own, address) })
}

// sameFile also knows a socket that is mounted into a chroot.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return status.RealPath(a) == status.RealPath(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// resolve gives no address for a name that is not known.
func resolve(ctx context.Context, host string) []netip.Addr {
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	return addresses
}

func isOnThisHost(ctx context.Context, socket config.Socket) bool {
	if socket.Network == "unix" {
		return true
	}
	host, _, _ := net.SplitHostPort(socket.Address)
	interfaces, _ := net.InterfaceAddrs() // without them, loopback is still known
	return slices.ContainsFunc(resolve(ctx, host), func(address netip.Addr) bool {
		return address.IsLoopback() || address.IsUnspecified() || slices.ContainsFunc(interfaces, func(own net.Addr) bool {
			network, ok := own.(*net.IPNet)
			return ok && network.IP.Equal(address.AsSlice())
		})
	})
}
