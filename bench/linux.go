package main

import (
	"fmt"
	"path/filepath"
	"time"

	"pith/bench/fetch"
	"pith/bench/rig"
)

var kernelQuestions = []string{
	"how does the scheduler pick the next task", "where is a page fault handled", "TCP congestion window after a loss",
	"choose a process to kill when out of memory", "RCU grace period", "commit a journal transaction", "allocate a slab object",
	"load a kernel module", "deliver a signal to a process", "wake a futex waiter", "write back dirty pages",
	"verify a BPF program", "enumerate a USB device", "resolve a path name", "balance load between CPUs",
	"reassemble IP fragments", "map a buffer for DMA", "suspend to RAM", "merge block requests", "expire a high resolution timer",
}

var kernelIdentifiers = []string{
	"try_to_wake_up", "handle_mm_fault", "tcp_sendmsg", "kmalloc", "spin_lock_irqsave", "copy_from_user", "task_struct",
	"vfs_read", "schedule_timeout", "ext4_map_blocks", "netif_receive_skb", "request_irq", "list_for_each_entry", "do_exit",
	"pci_register_driver", "alloc_pages", "mutex_lock", "submit_bio", "synchronize_rcu", "sk_buff",
}

func runLinux(r *rig.Rig, args []string) error {
	tree := filepath.Join(r.Scratch, "linux")
	copyTree(treeOr(args, func() string { return fetch.Linux("6.1") }), tree)
	scan := r.Scan(tree)
	r.R = func() time.Duration { return scan }
	fmt.Printf("\nHere R is ripgrep's scan of this tree, which holds %s.\n", rig.Megabytes(rig.DiskSize(tree)))
	l := measureLoad(r, tree, kernelQuestions)
	server := r.Serve(tree)
	byName := rig.Median(server.Times("search", brief, "query", kernelIdentifiers))
	serving := max(l.servingMemory, server.Close())

	r.SpeedHeader()
	measureFirstLookUps(r, tree, kernelIdentifiers[:5], 3)
	r.Speed("First ranked answer with no index, brief, whole process", l.first, 12)
	r.Speed("Served search, brief, median of 20 questions", l.served, 1.0/20)
	r.Speed("Served search, brief, median of 20 identifiers", byName, 1.0/20)
	rig.Row("Peak memory, indexing", rig.Megabytes(l.indexingMemory), nil, "1 GB", rig.Verdict(l.indexingMemory < 1e9))
	rig.Row("Peak memory, serving", rig.Megabytes(serving), nil, "1 GB", rig.Verdict(serving < 1e9))
	rig.Row("Text indexed", rig.Megabytes(l.text), nil, nil, "")
	return nil
}
