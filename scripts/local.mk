dist_bin_SCRIPTS = %D%/perfsift-mpi
